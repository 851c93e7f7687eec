package io.ubswitch.deploy.wireshark;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;

/** The product's link between ends A and B, and what a capture between them would hold. */
final class TappedLink {
    private static final int PORT_A = 40_000;
    private static final int PORT_B = 40_001;
    private static final int DATAGRAM_BYTES = 548;
    private static final long STEP_NS = 100_000;

    /** The datagrams of one flush, which segmentation offload would make one packet. */
    record Batch(boolean isFromA, List<byte[]> datagrams) {
        byte[] packet() {
            byte[][] all = datagrams.toArray(byte[][]::new);
            return isFromA ? Capture.udp(PORT_A, PORT_B, all) : Capture.udp(PORT_B, PORT_A, all);
        }
    }

    final List<Batch> batches = new ArrayList<>();

    private final Random random;
    private final double loss;
    private final End a;
    private final End b;
    private int received;
    private long nowNs;

    /** Datagrams are lost at this rate both before and behind the tap. */
    TappedLink(long seed, double loss, LinkOptions options) {
        this.random = new Random(seed);
        this.loss = loss;
        a = new End(options);
        b = new End(options);
    }

    /** Sends the frames from A, and closes the link once B has them all. */
    TappedLink carry(List<byte[]> frames) {
        Queue<byte[]> waiting = new ArrayDeque<>(frames);
        while (received < frames.size()) {
            while (!waiting.isEmpty() && trySend(MemorySegment.ofArray(waiting.peek()))) {
                waiting.remove();
            }
            nowNs += STEP_NS;
            a.link.flush(nowNs);
            b.link.flush(nowNs);
            a.deliverTo(b);
            b.deliverTo(a);
            assertThat(nowNs).as("the time that the frames took").isLessThan(60_000_000_000L);
        }
        a.link.close();
        return this;
    }

    private boolean trySend(MemorySegment frame) {
        boolean fits = a.link.canSend(Lph.vl(frame, 0), (int) frame.byteSize());
        if (fits) {
            a.link.send(frame, 0, (int) frame.byteSize());
        }
        return fits;
    }

    private final class End implements DatagramSink {
        private final ReliableLink link;
        private final Queue<byte[]> inFlight = new ArrayDeque<>();
        private List<byte[]> batch = new ArrayList<>();

        End(LinkOptions options) {
            LinkSettings settings = LinkSettings.defaults(DATAGRAM_BYTES, 65_536);
            link =
                    new ReliableLink(
                            settings.withOptions(options),
                            this,
                            this::onFrame,
                            Arena.ofAuto(),
                            random);
        }

        private void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            received++;
            link.release(Lph.vl(buffer, offset), credit);
        }

        void deliverTo(End peer) {
            while (!inFlight.isEmpty()) {
                byte[] datagram = inFlight.remove().clone(); // A seal is opened in place.
                if (random.nextDouble() >= loss) {
                    peer.link.onDatagram(MemorySegment.ofArray(datagram), 0, datagram.length);
                }
            }
        }

        @Override
        public void send(MemorySegment buffer, long offset, int length) {
            if (random.nextDouble() >= loss) {
                batch.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
            }
        }

        @Override
        public void flush() {
            if (!batch.isEmpty()) {
                batches.add(new Batch(equals(a), batch));
                inFlight.addAll(batch);
                batch = new ArrayList<>();
            }
        }
    }
}
