package io.ubswitch.link;

import static io.ubswitch.link.LinkPair.ETHERNET;
import static io.ubswitch.link.LinkPair.MS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SealTest {
    private static final LinkSettings KEYED = keyed("k");

    private final LinkPair pair = LinkPair.connected(KEYED);

    /** The expected bytes come from another implementation of HMAC and AES-GCM. */
    @Test
    void sealsAsTheProtocolSays() {
        pair.a.datagrams.clear();
        var seal = new Seal(key("k"), pair.a, Arena.ofAuto());
        seal.beginSession(1, 2, 0);
        for (String plain :
                List.of("01040010aabbccdd0000000400000002", "01010010000000000000000100000000")) {
            seal.send(MemorySegment.ofArray(HexFormat.of().parseHex(plain)), 0, 16);
        }

        assertThat(pair.a.datagrams)
                .extracting(HexFormat.of()::formatHex)
                .containsExactly(
                        "01840028aabbccddab17763fccfbc1f1"
                                + "610d114583a072991e050a6bc9767b930000000000000001",
                        "01810028000000000000000100000000"
                                + "6466a04c32db465102a9124d1a7f21c1eb0b5c662ee8578f");
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void carriesEveryFrameUnderFaultsWithinThePathsSize(long seed) {
        var shaky = new LinkPair(seed, KEYED, KEYED);
        shaky.setFaults(0.05, 0.05, 0.05);
        List<byte[]> frames = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            frames.add(shaky.frame(0, shaky.random.nextInt(5, 10_000)));
        }
        shaky.a.toSend.addAll(frames);
        shaky.run(2000 * MS);

        assertThat(shaky.b.received.toArray()).isEqualTo(frames.toArray());
        assertThat(shaky.a.datagrams.stream().mapToInt(bytes -> bytes.length).max()).hasValue(1472);
    }

    @Test
    void hidesTheFramesUnderNewKeysInEachSession() {
        byte[] frame = pair.frame(0, 64);
        List<byte[]> sealed = new ArrayList<>();
        for (int session = 0; session < 2; session++) {
            pair.b.restart();
            pair.run(10 * MS);
            pair.a.toSend.add(frame);
            pair.run(MS / 2);
            sealed.add(pair.a.sent(LinkHeader.DATA | LinkHeader.SEALED).getLast());
        }

        assertThat(pair.b.received).containsExactly(frame, frame);
        assertThat(new String(sealed.get(0), ISO_8859_1))
                .doesNotContain(new String(frame, 8, 8, ISO_8859_1))
                .doesNotContain(new String(sealed.get(1), 32, 8, ISO_8859_1));
    }

    @Test
    void neverComesUpWithAnotherKeyOrNone() {
        for (LinkSettings other : List.of(keyed("x"), ETHERNET)) {
            var strangers = new LinkPair(1, KEYED, other);
            strangers.run(1000 * MS);

            for (var side : List.of(strangers.a, strangers.b)) {
                assertThat(side.link.counters().get(LinkCounter.SESSIONS)).isZero();
                assertThat(side.link.counters().get(LinkCounter.WRONG_KEY)).isEqualTo(10);
            }
        }
    }

    @Test
    void refusesAndCountsEveryReplay() {
        pair.assertCarriesFrames();
        List<byte[]> recorded = List.copyOf(pair.a.datagrams);
        long before = refusals();
        recorded.forEach(datagram -> pair.b.receive(datagram.clone()));
        pair.run(10 * MS);

        assertThat(refusals() - before).isEqualTo(recorded.size());
        assertThat(pair.b.link.counters().get(LinkCounter.WRONG_KEY)).isZero();
        assertThat(pair.b.received).hasSize(1);
        assertThat(pair.b.downs).isEmpty();
        pair.assertCarriesFrames();
    }

    @Test
    void refusesADatagramWithAnyBitChanged() {
        pair.a.wire.setFaults(1, 0, 0);
        pair.a.toSend.add(pair.frame(0, 64));
        pair.run(1);
        long before = refusals();
        int changes = 0;
        for (byte[] genuine : List.of(pair.a.datagrams.getFirst(), pair.a.datagrams.getLast())) {
            for (int bit = 0; bit < genuine.length * Byte.SIZE; bit++, changes++) {
                byte[] changed = genuine.clone();
                changed[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
                pair.b.receive(changed);
            }
        }

        assertThat(refusals() - before).isEqualTo(changes);
        assertThat(pair.b.received).isEmpty();
        pair.b.receive(pair.a.datagrams.getLast());
        assertThat(pair.b.received).hasSize(1);
    }

    @Test
    void theReplayWindowTakesLateCountsOnceAndOldOnesNever() {
        var window = new ReplayWindow();

        assertThat(
                        List.of(5L, 3L, 5L, 3L, 4101L, 5L, 6L, 4099L, 1L << 40, 4102L).stream()
                                .map(window::add))
                .containsExactly(true, true, false, false, true, false, true, true, true, false);
    }

    private long refusals() {
        return pair.b.malformed
                + Arrays.stream(LinkCounter.values())
                        .filter(
                                name ->
                                        name != LinkCounter.SESSIONS
                                                && name != LinkCounter.RETRANSMITS)
                        .mapToLong(pair.b.link.counters()::get)
                        .sum();
    }

    private static LinkKey key(String letter) {
        return new LinkKey(letter.repeat(32).getBytes(ISO_8859_1));
    }

    private static LinkSettings keyed(String letter) {
        return ETHERNET.withOptions(
                new LinkOptions(Neighbour.UNKNOWN, false, LinkOptions.NEVER_QUIET, key(letter)));
    }
}
