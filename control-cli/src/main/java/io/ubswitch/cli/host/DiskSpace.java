package io.ubswitch.cli.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.ubswitch.cli.output.Text;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.nio.file.Path;

/** Gives a file its blocks beforehand, since a write to a mapped hole on a full disk is a fault. */
@SuppressWarnings("restricted")
final class DiskSpace {
    private static final int MAX_MESSAGE_BYTES = 256;

    private DiskSpace() {}

    /**
     * Extends the file to this length if need be, fills its holes, and changes none of its bytes.
     */
    static void reserve(Path file, long bytes) throws IOException {
        if (bytes == 0) {
            return;
        }
        try (var arena = Arena.ofConfined()) {
            byte[] name =
                    (file + "\0").getBytes(Charset.forName(System.getProperty("native.encoding")));
            var stream =
                    (MemorySegment)
                            call(
                                    "fopen",
                                    FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS),
                                    arena.allocateFrom(JAVA_BYTE, name),
                                    arena.allocateFrom("r+"));
            if (stream.equals(MemorySegment.NULL)) {
                throw new IOException("it cannot be opened for writing");
            }
            Object descriptor = call("fileno", FunctionDescriptor.of(JAVA_INT, ADDRESS), stream);
            int errno =
                    (int)
                            call(
                                    "posix_fallocate",
                                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG),
                                    descriptor,
                                    0L,
                                    bytes);
            call("fclose", FunctionDescriptor.of(JAVA_INT, ADDRESS), stream);
            if (errno != 0) {
                var reason =
                        (MemorySegment)
                                call("strerror", FunctionDescriptor.of(ADDRESS, JAVA_INT), errno);
                throw new IOException(
                        "cannot reserve %s for it: %s"
                                .formatted(
                                        Text.size(bytes),
                                        reason.reinterpret(MAX_MESSAGE_BYTES).getString(0)));
            }
        }
    }

    private static Object call(String function, FunctionDescriptor type, Object... arguments) {
        Linker linker = Linker.nativeLinker();
        try {
            return requireNonNull(
                    linker.downcallHandle(linker.defaultLookup().findOrThrow(function), type)
                            .invokeWithArguments(arguments));
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + function, e);
        }
    }
}
