package io.ubswitch.endpoint.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * One life of a member.
 *
 * @param rank the round that admitted it
 * @param address the descriptor of its Jetty
 */
record Member(long id, int cna, long rank, String address) {
    /** The first in this order is the sequencer. */
    static final Comparator<Member> BY_AGE =
            Comparator.comparingLong(Member::rank).thenComparingLong(Member::id);

    static Member decode(ByteBuffer from) {
        long id = from.getLong();
        int cna = from.getInt();
        long rank = from.getLong();
        byte[] address = new byte[Byte.toUnsignedInt(from.get())];
        from.get(address);
        return new Member(id, cna, rank, new String(address, US_ASCII));
    }

    void encode(ByteBuffer to) {
        to.putLong(id).putInt(cna).putLong(rank);
        to.put((byte) address.length()).put(address.getBytes(US_ASCII));
    }

    Member admittedIn(long round) {
        return new Member(id, cna, round, address);
    }
}
