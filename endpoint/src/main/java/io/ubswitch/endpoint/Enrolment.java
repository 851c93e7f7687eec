package io.ubswitch.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.endpoint.engine.Nameplate;
import io.ubswitch.management.message.Guid;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How a context becomes known to a fabric manager, and gets its addresses from it. */
final class Enrolment {
    private static final int MAX_NAME_BYTES = 255;
    private static final Path HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    private @Nullable String name;
    private @Nullable Guid guid;
    private long timeoutNs = TimeUnit.SECONDS.toNanos(60);

    void setName(String value) {
        if (value.isBlank() || value.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(
                    "an endpoint's name has 1 to " + MAX_NAME_BYTES + " bytes, not all blank");
        }
        name = value;
    }

    void setGuid(String value) {
        guid =
                Guid.parse(value)
                        .filter(parsed -> !parsed.isSwitch())
                        .orElseThrow(
                                () ->
                                        new IllegalArgumentException(
                                                "an endpoint's GUID is 32 hexadecimal digits, of"
                                                    + " which the tenth is not 3 or 4, a switch's"
                                                    + " type; not "
                                                        + value));
    }

    void setTimeoutNs(long value) {
        timeoutNs = value;
    }

    /**
     * An endpoint with neither a name nor a CNA is named after where it attaches, so that the next
     * program to attach there gets the same addresses.
     */
    Nameplate nameplate(int cna, String place) {
        Nameplate derived;
        if (name != null) {
            derived = Nameplate.of(name);
        } else {
            derived = cna == 0 ? Nameplate.of(hostName() + "/" + place) : Nameplate.of(cna);
        }
        return guid == null ? derived : new Nameplate(derived.name(), guid);
    }

    /** Returns the CNA that a fabric manager gives. A failure closes the driver. */
    int awaitCna(Driver driver, Nameplate nameplate) throws IOException {
        try {
            driver.await(() -> cnaOf(driver) != 0, driver.nowNs() + timeoutNs);
        } catch (InterruptedException _) {
            driver.close();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for an address");
        }
        boolean isUp;
        try (var _ = driver.hold()) {
            if (cnaOf(driver) != 0) {
                return cnaOf(driver);
            }
            isUp = driver.engine().isUp();
        }
        driver.close();
        String seconds =
                BigDecimal.valueOf(timeoutNs, 9).stripTrailingZeros().toPlainString() + " s";
        throw new IOException(
                isUp
                        ? "no fabric manager gave %s (GUID %s) an address within %s; start one, have it admit this node, or give a CNA"
                                .formatted(nameplate.name(), nameplate.guid(), seconds)
                        : "%s got no address, since its link did not come up within %s; check that the other end runs and mirrors its addresses"
                                .formatted(nameplate.name(), seconds));
    }

    private static int cnaOf(Driver driver) {
        return driver.engine().settings().network().cna();
    }

    /** The kernel's, which asks no name server. */
    private static String hostName() {
        try {
            return Files.readString(HOST_NAME).strip();
        } catch (IOException _) {
            return "localhost";
        }
    }
}
