package io.ubswitch.endpoint;

import io.ubswitch.endpoint.inspect.SocketDirectory;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A program's choice of whether, and where, a new context serves its inspection socket. */
interface Inspection {
    /** No socket, whatever the environment says. */
    Inspection FORBIDDEN = _ -> {};

    /** A socket in the default directory. */
    Inspection ALLOWED = inspector -> tryDefault(inspector, true);

    /** That of a program that makes no choice. */
    Inspection AS_THE_ENVIRONMENT_SAYS = inspector -> tryDefault(inspector, false);

    void applyTo(Inspector inspector) throws IOException;

    static Inspection in(Path directory) {
        return inspector -> inspector.serveIn(directory);
    }

    /** A read-only home or a mistyped variable is no reason for a program not to run. */
    private static void tryDefault(Inspector inspector, boolean isAllowed) {
        try {
            if (isAllowed || SocketDirectory.isWanted(System.getenv())) {
                inspector.serveIn(SocketDirectory.find());
            }
        } catch (IOException | InvalidPathException e) {
            System.getLogger(Context.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "this endpoint cannot be inspected: " + e.getMessage());
        }
    }
}
