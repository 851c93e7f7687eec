package io.ubswitch.lab.sim.trial;

import java.util.List;
import java.util.random.RandomGenerator;

/** Seeded choices. */
record Dice(RandomGenerator random) {
    boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    long upToNs(long mostNs) {
        return random.nextLong(mostNs + 1);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Bytes that all differ from memory that nothing has written. */
    byte[] payload(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        for (int i = 0; i < length; i++) {
            if (bytes[i] == Span.BLANK) {
                bytes[i] = 0;
            }
        }
        return bytes;
    }
}
