package io.ubswitch.daemon.control;

import java.io.IOException;

/** No daemon listens where one was looked for. Nothing was sent. */
public final class NoDaemonException extends IOException {
    private static final long serialVersionUID = 1;

    public NoDaemonException(String message) {
        super(message);
    }
}
