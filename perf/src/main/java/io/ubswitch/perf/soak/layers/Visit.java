package io.ubswitch.perf.soak.layers;

import io.ubswitch.endpoint.Context;
import java.time.Duration;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * What a host needs to use a layer.
 *
 * @param host the visitor's number
 * @param cna the server's
 * @param isRtpOnly whether the path may lose frames
 */
public record Visit(
        Context context,
        int host,
        int cna,
        int token,
        boolean isRtpOnly,
        RandomGenerator random,
        Score score) {
    /** Longer than any fault, and well within the supervisor's patience. */
    static final Duration TIMEOUT = Duration.ofSeconds(25);

    /** Hears of operations that have succeeded. */
    public interface Score {
        void add(int operations, int verifiedBytes);
    }

    /** A result that no fault can explain. */
    public static final class Wrong extends Exception {
        private static final long serialVersionUID = 1;

        Wrong(String message) {
            super(message);
        }
    }

    /** From 1 to a power of two. Each power is as likely as another. */
    int size(int most) {
        int power = 1 << random.nextInt(Integer.numberOfTrailingZeros(most) + 1);
        return random.nextInt(power / 2, power) + 1;
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Counts the operations if their result is right. */
    void verify(String what, int operations, byte[] expected, byte[] actual) throws Wrong {
        int first = Arrays.mismatch(expected, actual);
        if (first >= 0) {
            throw new Wrong(
                    "%s has %d of %d bytes, and is wrong from byte %d"
                            .formatted(what, actual.length, expected.length, first));
        }
        score.add(operations, actual.length);
    }

    void verify(String what, long expected, long actual) throws Wrong {
        if (actual != expected) {
            throw new Wrong("%s is %d, not %d".formatted(what, actual, expected));
        }
        score.add(1, Long.BYTES);
    }
}
