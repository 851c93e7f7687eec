package io.ubswitch.endpoint.channel;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What a member tells all others as it enters a round.
 *
 * @param held the last position of the total order that it holds, or {@link Sequence#NOWHERE}
 */
record Report(
        long round, long held, List<Member> members, List<Departure> departures, Holdings pages) {
    static Report decode(ByteBuffer from) {
        return new Report(
                from.getLong(),
                from.getLong(),
                decodeList(from, Roster.MAX_MEMBERS, Member::decode),
                decodeList(from, Roster.MAX_DEPARTURES, Departure::decode),
                Holdings.decode(from));
    }

    void encode(ByteBuffer to) {
        to.putLong(round).putLong(held).put((byte) members.size());
        members.forEach(member -> member.encode(to));
        to.put((byte) departures.size());
        departures.forEach(departure -> departure.encode(to));
        pages.encode(to);
    }

    boolean lists(long id) {
        return members.stream().anyMatch(member -> member.id() == id);
    }

    private static <T> List<T> decodeList(ByteBuffer from, int most, Function<ByteBuffer, T> one) {
        int count = Byte.toUnsignedInt(from.get());
        if (count > most) {
            throw new IllegalArgumentException("too many entries");
        }
        return IntStream.range(0, count).mapToObj(_ -> one.apply(from)).toList();
    }
}
