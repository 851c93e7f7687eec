package io.ubswitch.cli.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether a person is reading. {@link System#console} cannot ask about one stream. */
public final class Terminal {
    private Terminal() {}

    public static boolean isOutput() {
        return isTerminal(1);
    }

    public static boolean isError() {
        return isTerminal(2);
    }

    private static boolean isTerminal(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString()
                    .matches("/dev/(pts/.*|tty.*|console)");
        } catch (IOException _) {
            return false;
        }
    }
}
