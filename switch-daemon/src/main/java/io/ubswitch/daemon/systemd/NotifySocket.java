package io.ubswitch.daemon.systemd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/** The service manager's socket of sd_notify(3). The JDK has no Unix datagram sockets. */
@SuppressWarnings("restricted")
final class NotifySocket {
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM_CLOEXEC = 0x8_0002;
    private static final int MAX_NAME_BYTES = 108;
    private static final int EINTR = 4;
    private static final int ARGUMENTS = 6;

    private static final Linker LINKER = Linker.nativeLinker();

    /** Integers and pointers all travel in 64-bit registers, so one handle serves every call. */
    private static final MethodHandle CALL =
            LINKER.downcallHandle(
                            FunctionDescriptor.of(
                                    JAVA_LONG,
                                    Collections.nCopies(ARGUMENTS, JAVA_LONG)
                                            .toArray(MemoryLayout[]::new)),
                            Linker.Option.captureCallState("errno"))
                    .asSpreader(long[].class, ARGUMENTS);

    private final MemorySegment address;

    private NotifySocket(MemorySegment address) {
        this.address = address;
    }

    /** The name is a path, or {@code @} and a name in the abstract namespace. */
    static NotifySocket named(String name) throws IOException {
        byte[] bytes = name.getBytes(UTF_8);
        if (!name.matches("(?s)[/@].+") || bytes.length > MAX_NAME_BYTES) {
            throw new IOException(
                    "it is neither a path nor an abstract name of up to %d bytes"
                            .formatted(MAX_NAME_BYTES));
        }
        if (bytes[0] == '@') {
            bytes[0] = 0;
        }
        // An abstract name is as long as its address says, so nothing may follow it.
        MemorySegment address = Arena.ofAuto().allocate(Short.BYTES + bytes.length, Short.BYTES);
        address.set(JAVA_SHORT, 0, AF_UNIX);
        MemorySegment.copy(bytes, 0, address, JAVA_BYTE, Short.BYTES, bytes.length);
        return new NotifySocket(address);
    }

    /** Waits while the manager's queue is full. */
    void send(String message) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocateFrom(JAVA_BYTE, message.getBytes(UTF_8));
            MemorySegment to = arena.allocate(address.byteSize(), Short.BYTES).copyFrom(address);
            long fd = check(arena, "socket", AF_UNIX, SOCK_DGRAM_CLOEXEC);
            try {
                check(
                        arena,
                        "sendto",
                        fd,
                        text.address(),
                        text.byteSize(),
                        0,
                        to.address(),
                        to.byteSize());
            } finally {
                call(arena.allocate(Linker.Option.captureStateLayout()), "close", fd);
            }
        }
    }

    private static int check(Arena arena, String function, long... arguments) throws IOException {
        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        while (true) {
            int result = (int) call(state, function, arguments);
            if (result >= 0) {
                return result;
            }
            int errno = state.get(JAVA_INT, 0);
            if (errno != EINTR) {
                MemorySegment words = MemorySegment.ofAddress(call(state, "strerror", errno));
                throw new IOException(words.reinterpret(Integer.MAX_VALUE).getString(0));
            }
        }
    }

    private static long call(MemorySegment state, String function, long... arguments) {
        MemorySegment code = LINKER.defaultLookup().findOrThrow(function);
        try {
            return (long) CALL.invokeExact(code, state, Arrays.copyOf(arguments, ARGUMENTS));
        } catch (Throwable impossible) {
            throw new LinkageError("cannot call " + function, impossible);
        }
    }
}
