package io.ubswitch.daemon.control;

import io.ubswitch.status.Syndrome;

/** No daemon listens where one was looked for. Nothing was sent. */
public final class NoDaemonException extends CommandException {
    private static final long serialVersionUID = 1;

    public NoDaemonException(String message) {
        super(Syndrome.DAEMON_NOT_RUNNING, message);
    }
}
