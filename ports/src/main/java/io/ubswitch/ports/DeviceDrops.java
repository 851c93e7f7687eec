package io.ubswitch.ports;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The packets that a network device has dropped on their way out of the host, from now on. The
 * count stands still once the device has left this namespace. Any thread may ask.
 */
final class DeviceDrops {
    private static final Path TABLE = Path.of("/proc/self/net/dev");
    private static final int TRANSMIT_DROPS_COLUMN = 11;

    private final String label;
    private final long atStart;
    private long count;

    DeviceDrops(String device) {
        label = device + ":";
        atStart = read();
    }

    synchronized long count() {
        count = Math.max(count, read() - atStart);
        return count;
    }

    private long read() {
        try (Stream<String> lines = Files.lines(TABLE, ISO_8859_1)) {
            return lines.map(String::strip)
                    .filter(line -> line.startsWith(label))
                    .map(line -> line.substring(label.length()).strip().split(" +", -1))
                    .mapToLong(columns -> Long.parseLong(columns[TRANSMIT_DROPS_COLUMN]))
                    .findFirst()
                    .orElse(0);
        } catch (IOException _) {
            return 0; // A sandbox may hide the table, which is no reason not to forward.
        }
    }
}
