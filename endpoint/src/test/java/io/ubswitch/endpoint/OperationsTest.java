package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.A;
import static io.ubswitch.endpoint.Pair.B;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call of a Jetty, between two contexts on real sockets. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OperationsTest {
    private static final int BYTES = 1 << 20;
    private static final int WORD = BYTES - 64;

    private Pair pair;
    private Side a;
    private Side b;
    private RemoteSegment data;
    private RemoteJetty inbox;

    @BeforeEach
    void open() throws Exception {
        pair = new Pair();
        a = pair.open(pair.builderA().congestionControl(CongestionControl::ldcp), BYTES);
        b = pair.open(pair.builderB(), BYTES);
        data = a.dataOf(B);
        inbox = a.inboxOf(B);
        a.fill(1);
    }

    @AfterEach
    void close() {
        pair.close();
    }

    @ParameterizedTest(name = "{0} over {1} in {2}")
    @CsvSource({
        "ROI, RTP, IPV4, 4",
        "ROT, RTP, IPV6, 4",
        "ROL, RTP, CNA24, 1",
        "ROI, CTP, CNA16, 1",
        "ROT, CTP, CNA24, 1",
        "ROL, CTP, CNA16, 1"
    })
    void aNotificationOrAnImmediateFollowsAllItsData(
            ServiceMode mode, TransportMode transport, HeaderFormat format, int channels)
            throws Exception {
        Jetty jetty =
                jetty().serviceMode(mode)
                        .transportMode(transport)
                        .headerFormat(format)
                        .channels(channels)
                        .create();
        jetty.postWriteWithNotify(1, a.segment(), 0, data, 0, 300_000, data, WORD, 77, 0);
        jetty.postWriteWithImmediate(2, a.segment(), 300_000, data, 300_000, 200_001, inbox, -5, 0);
        jetty.postSendWithImmediate(3, a.segment(), 600_000, 100, inbox, 6, 0);
        while ((long) JAVA_LONG.varHandle().getAcquire(b.memory(), (long) WORD) != 77) {
            Thread.yield();
        }
        assertSame(0, 300_000);

        b.jetty().postReceive(8, b.segment(), 0, 0);
        b.jetty().postReceive(9, b.segment(), 600_000, 100);
        Completion write = b.next().orThrow();
        assertSame(300_000, 200_001);
        assertThat(write.opcode()).isEqualTo(Opcode.RECEIVE_OF_WRITE);
        assertThat(List.of(write.immediate(), write.length())).containsExactly(-5L, 200_001L);
        assertThat(b.next().orThrow().immediate()).isEqualTo(6);
        assertSame(600_000, 100);
        assertCompleted(1, 2, 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RTP", "CTP", "BYPASS"})
    void masksWritebacksAndWideAtomics(TransportMode transport) throws Exception {
        Jetty jetty = jetty().transportMode(transport).create();
        a.memory().asSlice(0, 256).fill((byte) 1);
        jetty.postMaskedWrite(1, a.segment(), 0, data, 0, 64, BitSet.valueOf(new byte[] {3, 1}), 0);
        assertCompleted(1);
        jetty.postWrite(2, a.segment(), 0, data, 64, 192, Jetty.WRITEBACK);
        assertCompleted(2);
        jetty.postAtomic(3, Atomic.LOAD_ADD, a.segment(), 0, data, 0, 64, 0);
        assertCompleted(3);

        assertThat(a.memory().asSlice(0, 10).toArray(JAVA_BYTE))
                .containsExactly(1, 1, 0, 0, 0, 0, 0, 0, 1, 0);
        assertThat(b.memory().asSlice(0, 10).toArray(JAVA_BYTE))
                .containsExactly(2, 2, 1, 1, 1, 1, 1, 1, 2, 1);
        assertSame(64, 192);
    }

    @Test
    void compareAndSwapStoresOnlyOverTheExpectedValue() throws Exception {
        a.jetty().postCompareSwap(1, a.segment(), 0, data, 0, 0, 5, 0);
        a.jetty().postCompareSwap(2, a.segment(), 8, data, 0, 4, 6, Jetty.STRONG_ORDER);
        assertCompleted(1, 2);

        assertThat(a.memory().asSlice(0, 16).toArray(JAVA_LONG)).containsExactly(0, 5);
        assertThat(b.memory().get(JAVA_LONG, 0)).isEqualTo(5);
    }

    @Test
    void atomicsOfFourAndEightBytesLoseNothingToTheTargetsOwnThread() throws Exception {
        var isDone = new AtomicBoolean();
        var localAdds = new AtomicLong();
        Thread local =
                Thread.ofPlatform()
                        .start(
                                () -> {
                                    while (!isDone.get()) {
                                        JAVA_LONG.varHandle().getAndAdd(b.memory(), 0L, 1L);
                                        JAVA_INT.varHandle().getAndAdd(b.memory(), 8L, 1);
                                        localAdds.incrementAndGet();
                                    }
                                });
        try {
            for (int round = 0; round < 100; round++) {
                for (int slot = 0; slot < 100; slot++) {
                    a.memory().set(JAVA_INT, 8, 1);
                    a.jetty().postFetchAdd(0, a.segment(), 0, data, 0, 1, Jetty.NO_COMPLETION);
                    a.jetty()
                            .postAtomic(
                                    1,
                                    Atomic.STORE_ADD,
                                    a.segment(),
                                    8,
                                    data,
                                    8,
                                    4,
                                    slot < 99 ? Jetty.NO_COMPLETION : 0);
                }
                assertCompleted(1);
            }
        } finally {
            isDone.set(true);
            local.join();
        }

        assertThat(b.memory().get(JAVA_LONG, 0)).isEqualTo(localAdds.get() + 10_000);
        assertThat(b.memory().get(JAVA_INT, 8)).isEqualTo((int) localAdds.get() + 10_000);
    }

    @Test
    void aPagedOutSegmentIsRetriedUpToTheLimit() throws Exception {
        b.segment().setResident(false);
        jetty().retryLimit(2).create().postWrite(1, a.segment(), 0, data, 0, 8);
        assertThat(a.next().syndrome()).isEqualTo(Syndrome.RECEIVER_NOT_READY);
        assertThat(b.context().count(Syndrome.PAGE_NOT_PRESENT)).isEqualTo(3);

        a.jetty().postWrite(2, a.segment(), 0, data, 0, 100_000);
        while (b.context().count(Syndrome.PAGE_NOT_PRESENT) == 3) {
            Thread.yield();
        }
        b.segment().setResident(true);
        assertCompleted(2);
        assertSame(0, 100_000);
    }

    @Test
    void poisonIsNotStored() throws Exception {
        a.jetty().postWrite(1, a.segment(), 0, data, 0, 8, Jetty.POISON);

        assertThat(a.next().syndrome()).isEqualTo(Syndrome.REMOTE_ABORT);
        assertThat(b.context().pollEvent().orElseThrow().syndrome())
                .isEqualTo(Syndrome.REQUEST_POISONED);
        assertThat(b.memory().get(JAVA_LONG, 0)).isZero();
    }

    @Test
    void unreliableRequestsCompleteWhenSent() throws Exception {
        Jetty manager = b.context().jetty(b.completions()).takesManagement(true).create();
        manager.postReceive(7, b.segment(), 0, 100);
        b.jetty().postReceive(8, b.segment(), 200, 100);
        a.memory().set(JAVA_INT, 0, Integer.reverseBytes(0x0600_0004));
        Jetty overCtp =
                jetty().transportMode(TransportMode.CTP).serviceMode(ServiceMode.UNO).create();

        overCtp.postPrefetch(1, data, 0, 4096, 0);
        overCtp.postManagement(2, a.segment(), 0, 8, B, 0);
        assertCompleted(1, 2);
        Completion command = b.next().orThrow();
        jetty().transportMode(TransportMode.UTP).create().postSend(3, a.segment(), 200, 100, inbox);

        assertThat(command.opcode()).isEqualTo(Opcode.RECEIVE_OF_MANAGEMENT);
        assertThat(command.peerCna()).isEqualTo(A);
        assertThat(b.next().orThrow().id()).isEqualTo(8);
        assertSame(0, 8);
        assertSame(200, 100);
    }

    @Test
    void whatAServiceLacksIsRefusedAndTakesNoSlot() {
        Jetty rot = jetty().serviceMode(ServiceMode.ROT).create();
        Jetty bypass = jetty().transportMode(TransportMode.BYPASS).create();
        Jetty utp = jetty().transportMode(TransportMode.UTP).create();
        Segment own = a.segment();

        assertRefused(
                () -> rot.postWrite(1, own, 0, data, 0, 8, Jetty.WRITEBACK),
                "ROT over RTP has no Writeback");
        assertRefused(() -> rot.postPrefetch(1, data, 0, 8, 0), "has no Prefetch");
        assertRefused(() -> rot.postFetchAdd(1, own, 0, data, 4, 1, 0), "must be aligned");
        assertRefused(() -> rot.postAtomic(1, Atomic.SWAP, own, 0, data, 0, 3, 0), "not 3");
        assertRefused(() -> rot.postMaskedWrite(1, own, 0, data, 0, 96, new BitSet(), 0), "not 96");
        assertRefused(() -> rot.postRead(1, own, 0, data, 0, 8, Jetty.POISON), "POISON");
        assertRefused(() -> bypass.postRead(1, own, 0, data, 8, 64), "aligned blocks of 64");
        assertRefused(() -> bypass.postSend(1, own, 0, 64, inbox), "has no Send");
        assertRefused(() -> utp.postSend(1, own, 0, 8193, inbox), "at most 8192 bytes");
        assertRefused(() -> utp.postSend(1, own, 0, 1, inbox, Jetty.FENCE), "wait for nothing");
        assertThat(List.of(rot, bypass, utp)).allMatch(jetty -> jetty.freeSendSlots() == 256);

        assertRefused(
                () ->
                        jetty().transportMode(TransportMode.UTP)
                                .serviceMode(ServiceMode.ROI)
                                .create(),
                "only service mode is UNO");
        assertRefused(() -> jetty().headerFormat(HeaderFormat.CNA16).create(), "is not carried");
        assertRefused(
                () ->
                        jetty().routing(Routing.PER_PACKET)
                                .retransmission(Retransmission.GO_BACK_N)
                                .create(),
                "take for loss");
        assertRefused(() -> jetty().networkPartition(2).create(), "not in the network partition 2");
    }

    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource({"ROT, RTP, 4", "ROL, RTP, 1", "ROI, CTP, 1"})
    void nothingIsAllocatedOnceWarm(ServiceMode mode, TransportMode transport, int channels)
            throws Exception {
        Jetty jetty =
                jetty().serviceMode(mode).transportMode(transport).channels(channels).create();
        var bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] threads =
                Thread.getAllStackTraces().keySet().stream()
                        .filter(
                                thread ->
                                        thread.getName().startsWith("ubswitch-endpoint")
                                                || thread.equals(Thread.currentThread()))
                        .mapToLong(Thread::threadId)
                        .toArray();
        var completion = new Completion();
        var mask = BitSet.valueOf(new long[] {5});
        int rounds = 500;
        long bytes = Long.MAX_VALUE;
        // Less than a byte a round is the measuring itself: an object has at least sixteen.
        for (int attempt = 0; attempt < 200 && bytes >= rounds; attempt++) {
            long[] before = bean.getThreadAllocatedBytes(threads);
            for (int round = 0; round < rounds; round++) {
                b.jetty().postReceive(0, b.segment(), 0, 100);
                jetty.postWriteWithNotify(
                        1, a.segment(), 0, data, 0, 20_000, data, WORD, 1, Jetty.NO_COMPLETION);
                jetty.postFetchAdd(
                        2,
                        a.segment(),
                        WORD,
                        data,
                        WORD,
                        1,
                        Jetty.NO_COMPLETION | Jetty.STRONG_ORDER);
                jetty.postMaskedWrite(
                        3, a.segment(), 0, data, 0, 64, mask, Jetty.NO_COMPLETION | Jetty.FENCE);
                jetty.postSendWithImmediate(4, a.segment(), 0, 100, inbox, 1, 0);
                if (!a.completions().await(completion, Pair.PATIENCE)
                        || completion.orThrow().id() != 4
                        || !b.completions().await(completion, Pair.PATIENCE)) {
                    throw new AssertionError(completion);
                }
            }
            long[] after = bean.getThreadAllocatedBytes(threads);
            bytes = LongStream.of(after).sum() - LongStream.of(before).sum();
        }
        assertThat(bytes).isLessThan(rounds);
    }

    private JettyBuilder jetty() {
        return a.context().jetty(a.completions());
    }

    private void assertCompleted(long... ids) throws Exception {
        for (long id : ids) {
            assertThat(a.next().orThrow().id()).isEqualTo(id);
        }
    }

    private void assertSame(long offset, long length) {
        assertThat(a.memory().asSlice(offset, length).mismatch(b.memory().asSlice(offset, length)))
                .isEqualTo(-1);
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
