package io.ubswitch.deploy.fuzz;

import java.util.Arrays;
import java.util.Objects;

/** Checks that cost the fuzzer little, and need no library on its class path. */
public final class Invariants {
    /** Reads a message and writes it again; null if the message is refused. */
    public interface Codec {
        byte[] rewrite(byte[] message) throws Exception;
    }

    private Invariants() {}

    public static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError("broken: " + invariant);
        }
    }

    public static void checkEqual(Object expected, Object actual, String invariant) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError(
                    "broken: %s%nexpected: %s%nbut was:  %s"
                            .formatted(invariant, expected, actual));
        }
    }

    /** A message that is accepted is written as one that is read and written unchanged. */
    public static boolean checkStable(byte[] message, Codec codec) throws Exception {
        byte[] written = codec.rewrite(message);
        if (written != null) {
            check(
                    Arrays.equals(written, codec.rewrite(written)),
                    "a message survives a round trip");
        }
        return written != null;
    }
}
