package io.ubswitch.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;

/** Two reliable links joined by simulated wires, on a clock that jumps to the next event. */
final class LinkPair {
    static final long MS = 1_000_000;
    static final LinkSettings ETHERNET = LinkSettings.defaults(1472, 425_984);

    final Random random;
    final Side a;
    final Side b;
    long nowNs;

    LinkPair(long seed, LinkSettings settingsA, LinkSettings settingsB) {
        random = new Random(seed);
        a = new Side(settingsA);
        b = new Side(settingsB);
    }

    static LinkPair connected(LinkSettings settings) {
        var pair = new LinkPair(1, settings, settings);
        pair.run(10 * MS);
        return pair;
    }

    void setFaults(double loss, double duplication, double reordering) {
        a.wire.setFaults(loss, duplication, reordering);
        b.wire.setFaults(loss, duplication, reordering);
    }

    byte[] frame(int lane, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        Lph.write(
                MemorySegment.ofArray(bytes),
                0,
                lane,
                Cfg.CNA24,
                0,
                Plength.encode(length - Lph.LENGTH));
        return bytes;
    }

    void run(long durationNs) {
        long endNs = nowNs + durationNs;
        while (nowNs < endNs) {
            long nextNs = Math.min(a.step(b.wire), b.step(a.wire));
            nextNs = Math.min(nextNs, a.isPaused ? endNs : b.wire.nextArrivalNs());
            nextNs = Math.min(nextNs, b.isPaused ? endNs : a.wire.nextArrivalNs());
            nowNs = Math.clamp(nextNs, nowNs + 1, endNs);
        }
    }

    void assertCarriesFrames() {
        byte[] there = frame(0, 8300);
        byte[] back = frame(0, 20);
        a.toSend.add(there);
        b.toSend.add(back);
        run(10 * MS);
        assertThat(b.received).last().isEqualTo(there);
        assertThat(a.received).last().isEqualTo(back);
    }

    final class Side implements LinkListener, DatagramSink {
        final SimulatedWire wire = new SimulatedWire(() -> nowNs, 20_000, random);
        final Queue<byte[]> toSend = new ArrayDeque<>();
        final List<byte[]> received = new ArrayList<>();
        final List<byte[]> datagrams = new ArrayList<>();
        final List<Boolean> quietReports = new ArrayList<>();
        final List<DownCause> downs = new ArrayList<>();
        final int[] heldCredit = new int[LinkSettings.MAX_LANES];
        final LinkSettings settings;
        ReliableLink link;
        int stalledLanes;
        int pathBytes = Integer.MAX_VALUE;
        boolean isPaused;
        int malformed;

        Side(LinkSettings settings) {
            this.settings = settings;
            restart();
        }

        void restart() {
            link = new ReliableLink(settings, this, this, Arena.ofAuto(), random);
            Arrays.fill(heldCredit, 0);
        }

        void receive(byte[] datagram) {
            link.onDatagram(MemorySegment.ofArray(datagram), 0, datagram.length);
        }

        List<byte[]> sent(int type) {
            return datagrams.stream().filter(datagram -> (datagram[1] & 0xFF) == type).toList();
        }

        private long step(SimulatedWire incoming) {
            if (isPaused) {
                return Link.NO_DEADLINE;
            }
            incoming.deliverTo(link);
            for (int lane = 0; lane < heldCredit.length; lane++) {
                if (heldCredit[lane] > 0 && (stalledLanes >> lane & 1) == 0) {
                    link.release(lane, heldCredit[lane]);
                    heldCredit[lane] = 0;
                }
            }
            while (!toSend.isEmpty() && trySend(MemorySegment.ofArray(toSend.peek()))) {
                toSend.remove();
            }
            link.flush(nowNs);
            return link.nextDeadlineNs();
        }

        private boolean trySend(MemorySegment frame) {
            int length = (int) frame.byteSize();
            if (!link.canSend(Lph.vl(frame, 0), length)) {
                return false;
            }
            if (random.nextBoolean()) {
                link.send(frame, 0, length);
            } else {
                MemorySegment.copy(frame, 0, link.sendBuffer(), link.claim(length), length);
                link.commit(length);
            }
            return true;
        }

        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            received.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
            heldCredit[Lph.vl(buffer, offset)] += credit;
        }

        @Override
        public void onMalformedDatagram(int length) {
            malformed++;
        }

        @Override
        public void onQuiet(boolean isQuiet) {
            quietReports.add(isQuiet);
        }

        @Override
        public void onDown(DownCause cause) {
            downs.add(cause);
        }

        @Override
        public void send(MemorySegment buffer, long offset, int length) {
            datagrams.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
            if (length <= pathBytes) {
                wire.send(buffer, offset, length);
            }
        }

        @Override
        public void flush() {}
    }
}
