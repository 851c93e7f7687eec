package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The size of a terminal's window, which the JDK has no way to ask for. */
public record TerminalSize(int rows, int columns) {
    private static final int STANDARD_OUTPUT = 1;
    private static final long TIOCGWINSZ = 0x5413;
    private static final TerminalSize USUAL = new TerminalSize(24, 80);

    /** That of standard output, or 24 by 80 if it has none. */
    public static TerminalSize ofOutput() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_CHAR, 4);
            int result = new Libc().ioctl(STANDARD_OUTPUT, TIOCGWINSZ, size.address());
            int rows = size.getAtIndex(JAVA_CHAR, 0);
            int columns = size.getAtIndex(JAVA_CHAR, 1);
            return result < 0 || rows == 0 || columns == 0
                    ? USUAL
                    : new TerminalSize(rows, columns);
        }
    }
}
