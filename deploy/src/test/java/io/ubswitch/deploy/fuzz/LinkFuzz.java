package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.link.LinkKey;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Datagrams that reach a {@code udp} link while it has frames under way. The input's tag says
 * whether a session is live already, and whether the link has a key or pools its credit; each
 * piece's tag is the time that passes after it. Nothing may be thrown. The link hands over only
 * whole frames, keeps a true account of credit, and afterwards works with a peer that restarts.
 */
final class LinkFuzz implements FuzzTarget {
    private static final int COLD = 1;
    private static final int KEYED = 2;
    private static final int POOLED = 4;
    private static final int LANES = 2;
    private static final int DATAGRAM_BYTES = 1472;
    private static final int LENGTH_AT = 2;
    private static final int USUAL_PAUSE = 20;
    private static final int[] FRAME_LENGTHS = {24, 2000, 100};

    static LinkSettings settings(LinkOptions options) {
        return new LinkSettings(
                LANES,
                LinkSettings.MIN_LANE_BYTES,
                1 << 3,
                DATAGRAM_BYTES,
                425_984,
                1 << 17,
                1_000_000,
                100_000_000,
                3_000_000_000L,
                options);
    }

    @Override
    public List<byte[]> seeds() {
        return IntStream.of(0, COLD, KEYED, POOLED).mapToObj(LinkFuzz::conversation).toList();
    }

    /** What a real peer sends. The link's random numbers are seeded, so it fits on a replay. */
    private static byte[] conversation(int mode) {
        try (Arena memory = Arena.ofConfined()) {
            var near = new End(mode, 1, memory);
            var far = new End(mode, 2, memory);
            if ((mode & COLD) == 0) {
                near.connect(far);
            }
            near.unsent = FRAME_LENGTHS.length;
            far.unsent = FRAME_LENGTHS.length;
            List<byte[]> heard = new ArrayList<>();
            near.step(USUAL_PAUSE);
            while (near.received < FRAME_LENGTHS.length
                    || near.unsent > 0
                    || near.link.awaitsAck()) {
                near.sent.take().forEach(datagram -> Sent.deliver(datagram, far.link));
                far.step(USUAL_PAUSE);
                for (byte[] datagram : far.sent.take()) {
                    heard.add(tagged(USUAL_PAUSE, datagram));
                    near.hear(heard.getLast());
                }
            }
            return tagged(mode, joined(heard));
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        int mode = Inputs.tag(input);
        try (Arena memory = Arena.ofConfined()) {
            var near = new End(mode, 1, memory);
            if ((mode & COLD) == 0) {
                near.connect(new End(mode, 2, memory));
            }
            near.unsent = FRAME_LENGTHS.length;
            near.step(USUAL_PAUSE);
            pieces(rest(input)).forEach(near::hear);
            boolean isWhole = near.received == FRAME_LENGTHS.length && !near.link.awaitsAck();

            near.sent.take();
            var restarted = new End(mode, 3, memory);
            near.connect(restarted);
            near.received = 0;
            restarted.received = 0;
            near.unsent = FRAME_LENGTHS.length;
            restarted.unsent = FRAME_LENGTHS.length;
            near.talk(
                    restarted,
                    () -> Math.min(near.received, restarted.received) >= FRAME_LENGTHS.length);
            return isWhole;
        }
    }

    @Override
    public int quickCases() {
        return 16;
    }

    private static final class End implements LinkListener {
        final Sent sent = new Sent();
        final ReliableLink link;
        final int[] credit = new int[LinkSettings.MAX_LANES];
        int unsent;
        int received;
        long nowNs;

        End(int mode, int seed, Arena memory) {
            LinkKey key = (mode & KEYED) == 0 ? null : new LinkKey(new byte[LinkKey.MIN_BYTES]);
            var options =
                    new LinkOptions(
                            Neighbour.ofEndpoint(seed), (mode & POOLED) != 0, 30_000_000, key);
            link = new ReliableLink(settings(options), sent, this, memory, new Random(seed));
        }

        void connect(End peer) {
            talk(peer, () -> link.isUp() && peer.link.isUp());
        }

        void talk(End peer, BooleanSupplier isDone) {
            for (int round = 0; !isDone.getAsBoolean(); round++) {
                check(round < 10_000, "the link works with a new peer");
                step(USUAL_PAUSE);
                sent.take().forEach(datagram -> Sent.deliver(datagram, peer.link));
                peer.step(USUAL_PAUSE);
                peer.sent.take().forEach(datagram -> Sent.deliver(datagram, link));
            }
        }

        void hear(byte[] piece) {
            byte[] datagram = rest(piece);
            if (datagram.length >= LENGTH_AT + Short.BYTES) {
                ByteBuffer.wrap(datagram).putShort(LENGTH_AT, (short) datagram.length);
            }
            Sent.deliver(datagram, link);
            step(Inputs.tag(piece) % 33);
        }

        /** Lets 2 to the given power of nanoseconds pass. */
        void step(int pause) {
            nowNs += 1L << pause;
            for (int lane = 0; lane < credit.length; lane++) {
                checkEqual(credit[lane], link.heldCredit(lane), "held credit adds up");
                if (credit[lane] > 0) {
                    link.release(lane, credit[lane]);
                    credit[lane] = 0;
                }
            }
            while (unsent > 0 && link.canSend(0, FRAME_LENGTHS[unsent - 1])) {
                int length = FRAME_LENGTHS[--unsent];
                var frame = MemorySegment.ofArray(new byte[length]);
                Lph.write(frame, 0, 0, Cfg.CNA24, 0, Plength.encode(length - Lph.LENGTH));
                link.send(frame, 0, length);
            }
            link.flush(nowNs);
        }

        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int held) {
            checkEqual(
                    length, Lph.frameLength(buffer.asSlice(offset, length), 0), "a frame is whole");
            check(Lph.vl(buffer, offset) < LANES, "a frame is on a lane that the link has");
            credit[Lph.vl(buffer, offset)] += held;
            received++;
        }
    }
}
