package io.ubswitch.daemon.control;

import java.io.IOException;

/** The client behind a request, the same object for all of its requests. For its own thread. */
public interface Caller {
    /** As the kernel tells it. A user without a name is given by number. */
    String user() throws IOException;

    /** Runs the action when the connection ends, however that comes. It replaces an earlier one. */
    void onClose(Runnable action);
}
