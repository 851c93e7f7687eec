package io.ubswitch.daemon.systemd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The receiving end of a real notify socket. */
final class Manager implements AutoCloseable {
    static final String FED = "WATCHDOG=1";

    private static final int MSG_DONTWAIT = 0x40;

    private final int fd = Libc.call("socket", 1, 2, 0, 0);

    Manager(String name) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocateFrom("..".concat(name.replace('@', '\0')));
            address.set(JAVA_SHORT.withByteAlignment(1), 0, (short) 1);
            assertThat(Libc.call("bind", fd, address.address(), address.byteSize() - 1, 0))
                    .isZero();
        }
    }

    String next() {
        return await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(2))
                .until(this::poll, Objects::nonNull);
    }

    /** The next message that does more than feed the watchdog. */
    String nextNews() {
        String message = next();
        while (message.equals(FED)) {
            message = next();
        }
        return message;
    }

    List<String> waiting() {
        List<String> messages = new ArrayList<>();
        for (String message = poll(); message != null; message = poll()) {
            messages.add(message);
        }
        return messages;
    }

    private String poll() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(4096);
            int length = Libc.call("recv", fd, text.address(), text.byteSize(), MSG_DONTWAIT);
            return length < 0
                    ? null
                    : new String(text.asSlice(0, length).toArray(JAVA_BYTE), UTF_8);
        }
    }

    @Override
    public void close() {
        Libc.call("close", fd, 0, 0, 0);
    }
}
