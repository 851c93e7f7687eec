package io.ubswitch.perf.soak;

import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.Violation;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/** The datagrams from one IP address to another. The number in each fixes its length and bytes. */
final class IpFlow {
    /** What fills a frame, with the headers of IPv6 and UDP. */
    static final int MAX_BYTES = Enclosure.MTU_BYTES - 48;

    private static final int SMALL_BYTES = 256;

    private final String name;
    private final long seed;
    private final Set<Long> missing = new HashSet<>();
    private long next;
    private long firstOfRound;
    private boolean mayRepeat;

    IpFlow(String name, long seed) {
        this.name = name;
        this.seed = seed;
    }

    void beginRound(boolean isMangled) {
        missing.clear();
        firstOfRound = next;
        mayRepeat = isMangled;
    }

    ByteBuffer next() {
        missing.add(next);
        return datagram(next++);
    }

    Optional<Violation> receive(ByteBuffer arrived) {
        long number = arrived.remaining() < Long.BYTES ? -1 : arrived.getLong(0);
        if (number < 0 || number >= next || !arrived.equals(datagram(number))) {
            return Optional.of(
                    Check.DATA.violated(
                            "a datagram of %d bytes %s is not as it was sent",
                            arrived.remaining(), name));
        }
        if (!missing.remove(number) && number >= firstOfRound && !mayRepeat) {
            return Optional.of(
                    Check.MESSAGES.violated("datagram %d %s arrived twice", number, name));
        }
        return Optional.empty();
    }

    boolean awaitsLast() {
        return missing.contains(next - 1);
    }

    /** Of those sent in this round. */
    int missingCount() {
        return missing.size();
    }

    boolean hasSucceeded() {
        return next - firstOfRound > missing.size();
    }

    @Override
    public String toString() {
        return name;
    }

    private ByteBuffer datagram(long number) {
        var random = new SplittableRandom(seed + number);
        int length =
                switch (random.nextInt(8)) {
                    case 0 -> MAX_BYTES;
                    case 1, 2 -> random.nextInt(Long.BYTES, MAX_BYTES);
                    default -> random.nextInt(Long.BYTES, SMALL_BYTES);
                };
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return ByteBuffer.wrap(bytes).putLong(0, number);
    }
}
