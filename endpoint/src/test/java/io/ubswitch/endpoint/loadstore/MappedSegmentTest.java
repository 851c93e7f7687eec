package io.ubswitch.endpoint.loadstore;

import static io.ubswitch.endpoint.loadstore.Nodes.PATIENCE;
import static io.ubswitch.endpoint.loadstore.Nodes.TOKEN;
import static io.ubswitch.endpoint.loadstore.Nodes.allocate;
import static io.ubswitch.endpoint.loadstore.Nodes.inBackground;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Atomic;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class MappedSegmentTest {
    private Nodes nodes;
    private Segment segment;
    private RemoteSegment remote;
    private MappedSegment mapped;

    @AfterEach
    void close() {
        nodes.close();
    }

    @ParameterizedTest(name = "caller-driven: {0}")
    @ValueSource(booleans = {false, true})
    void valuesAreLittleEndianAndLeaveTheirNeighboursAlone(boolean isCallerDriven)
            throws Exception {
        map(Nodes.open(user -> user.callerDriven(isCallerDriven)), allocate(64).fill((byte) 0xEE));
        mapped.putByte(1, (byte) 0x81);
        mapped.putShort(4, (short) 0x8203);
        mapped.putInt(8, 0x84050607);
        mapped.putFloat(12, 1.5f);
        mapped.putLong(16, 0x88090A0B0C0D0E0FL);
        mapped.putDouble(24, -2.0);

        assertThat(HexFormat.of().formatHex(segment.memory().toArray(JAVA_BYTE), 0, 33))
                .isEqualTo("ee81eeee0382eeee070605840000c03f0f0e0d0c0b0a098800000000000000c0ee");
        assertThat(mapped.getByte(1)).isEqualTo((byte) 0x81);
        assertThat(mapped.getShort(4)).isEqualTo((short) 0x8203);
        assertThat(mapped.getInt(8)).isEqualTo(0x84050607);
        assertThat(mapped.getFloat(12)).isEqualTo(1.5f);
        assertThat(mapped.getLong(16)).isEqualTo(0x88090A0B0C0D0E0FL);
        assertThat(mapped.getDouble(24)).isEqualTo(-2.0);
        Contracts.checkAtomics(mapped, 40);
    }

    @Test
    void eachAccessTakesBypassIfTheCompactFormatCanExpressIt() throws Throwable {
        // Whole blocks lie from offset 56 to 8,184.
        map(Nodes.open(), allocate(16_384).asSlice(8, 8200));
        MemorySegment block = allocate(128);
        assertWays(1, 0, () -> mapped.getByte(56));
        assertWays(1, 0, () -> mapped.putLong(8176, 1));
        assertWays(0, 1, () -> mapped.getByte(55));
        assertWays(0, 1, () -> mapped.putLong(48, 1));
        assertWays(0, 1, () -> mapped.getLong(8184));
        assertWays(0, 1, () -> mapped.putInt(8196, 1));
        assertWays(1, 0, () -> mapped.put(56, allocate(4096)));
        assertWays(1, 0, () -> mapped.put(59, allocate(300)));
        assertWays(3, 0, () -> mapped.get(59, allocate(4096)));
        assertWays(1, 2, () -> mapped.put(0, allocate(8200)));
        assertWays(0, 1, () -> mapped.getAndAddLong(56, 1));
        assertWays(0, 1, () -> mapped.atomic(Atomic.SWAP, 56, 32, block));
        assertWays(1, 0, () -> mapped.atomic(Atomic.SWAP, 56, 64, block));
        assertWays(0, 0, () -> mapped.put(56, block, 0, 0));

        mapped = MappedSegment.mapOverChannel(nodes.user(), remote);
        assertWays(0, 1, () -> mapped.getByte(56));
        assertWays(0, 1, () -> mapped.put(56, allocate(4099)));
    }

    @Test
    void aLongCnaMeansAChannel() throws Throwable {
        map(Nodes.open(user -> user.cna(0x01_0000)), allocate(64));
        assertWays(0, 1, () -> mapped.putLong(0, 7));
        assertThat(segment.memory().get(JAVA_LONG, 0)).isEqualTo(7);
    }

    @Test
    void aWideAtomicCarriesAcrossWords() throws Exception {
        map(Nodes.open(), allocate(64));
        mapped.putLong(0, -1);
        MemorySegment operand = MemorySegment.ofArray(new long[] {1, 0, 0, 0, 0, 0, 0, 5});
        mapped.atomic(Atomic.FETCH_ADD, 0, 64, operand);
        assertThat(operand.toArray(JAVA_LONG)).containsExactly(-1, 0, 0, 0, 0, 0, 0, 0);
        assertThat(segment.memory().toArray(JAVA_LONG)).containsExactly(0, 1, 0, 0, 0, 0, 0, 5);
    }

    @Test
    void aPageFaultOverBypassIsRetriedOverAChannel() throws Throwable {
        nodes = Nodes.open();
        segment =
                nodes.home()
                        .segment(allocate(8192))
                        .token(TOKEN)
                        .access(Access.values())
                        .onFirstUse((pages, _) -> pages.fill((byte) 3))
                        .register();
        mapSegment();
        assertWays(1, 1, () -> assertThat(mapped.getByte(0)).isEqualTo((byte) 3));
        assertWays(1, 0, () -> mapped.getByte(1));
        assertWays(1, 1, () -> mapped.putByte(4097, (byte) 9));
        assertThat(mapped.getShort(4096)).isEqualTo((short) 0x0903);
    }

    @ParameterizedTest(name = "the segment starts at {0}")
    @ValueSource(ints = {0, 13})
    void bulkAccessesOfAnyShapeMatchAnArray(int start) throws Exception {
        map(Nodes.open(), allocate(700_000).asSlice(start, 600_001));
        byte[] model = Contracts.checkBulk(mapped, new Random(start));
        assertThat(segment.memory().toArray(JAVA_BYTE)).isEqualTo(model);
    }

    @ParameterizedTest(name = "caller-driven: {0}")
    @ValueSource(booleans = {false, true})
    void threadsShareAMapping(boolean isCallerDriven) throws Exception {
        map(Nodes.open(user -> user.callerDriven(isCallerDriven)), allocate(64));
        Callable<Void> adder =
                () -> {
                    for (int i = 0; i < 20; i++) {
                        assertThat(mapped.getAndAddLong(0, 1)).isLessThan(mapped.getLong(0));
                    }
                    return null;
                };
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(30, adder))) {
                done.get();
            }
        }
        assertThat(mapped.getLong(0)).isEqualTo(600);
    }

    @Test
    void aWordIsNeverTorn() throws Exception {
        map(Nodes.open(user -> user.mtu(1024)), allocate(4096));
        var isDone = new AtomicBoolean();
        MemorySegment ones = allocate(3000).fill((byte) -1);
        MemorySegment zeros = allocate(3000);
        // Were the store cut every 1,024 bytes from its start, a packet would end in this word.
        long word = 1024;
        Future<?> remoteWriter =
                inBackground(
                        () -> {
                            for (long i = 0; !isDone.get(); i++) {
                                mapped.put(3, i % 2 == 0 ? ones : zeros);
                            }
                            return null;
                        });
        Future<?> homeThread =
                inBackground(
                        () -> {
                            var handle = JAVA_LONG.varHandle();
                            for (long i = 0; !isDone.get(); i++) {
                                long seen =
                                        (long) handle.getAndSet(segment.memory(), 4088L, -(i & 1));
                                if (seen != 0 && seen != -1) {
                                    throw new AssertionError("torn: " + seen);
                                }
                            }
                            return null;
                        });
        try {
            for (int i = 0; i < 100; i++) {
                assertThat(mapped.getLong(word)).isIn(0L, -1L);
                assertThat(mapped.getLong(4088)).isIn(0L, -1L);
                mapped.putLong(4088, -(i & 1));
            }
        } finally {
            isDone.set(true);
        }
        remoteWriter.get();
        homeThread.get();
    }

    @Test
    void nothingIsAllocatedOnceWarm() throws Exception {
        map(Nodes.open(user -> user.callerDriven(true)), allocate(4096));
        Contracts.checkNoAllocation(mapped);
    }

    @Test
    void misuseIsRefusedBeforeAnythingIsSent() throws Exception {
        map(Nodes.open(), allocate(128).asSlice(4, 100));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mapped.getLong(0))
                .withMessageContaining("aligned");
        assertThatIllegalArgumentException().isThrownBy(() -> mapped.getAndAddInt(2, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mapped.atomic(Atomic.SWAP, 4, 3, allocate(8)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mapped.get(0, allocate(8).asReadOnly()));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> mapped.putByte(100, (byte) 0));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> mapped.getInt(-4));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> mapped.put(0, allocate(8), 4, 5));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> mapped.get(Long.MAX_VALUE, allocate(8)));
        mapped.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> mapped.getInt(0))
                .withMessage("the mapping is closed");
        assertThat(mapped.bypassRequests() + mapped.channelRequests()).isZero();
    }

    @Test
    void aRefusalLeavesMemoryAloneAndTheMappingUsable() throws Exception {
        map(Nodes.open(), allocate(64));
        segment.token().revoke();
        assertThatThrownBy(() -> mapped.putLong(0, 1))
                .isInstanceOfSatisfying(
                        FabricException.class,
                        failure -> assertThat(failure.syndrome()).isEqualTo(Syndrome.REMOTE_ABORT));
        segment.token().set(TOKEN);
        assertThat(mapped.getLong(0)).isZero();
    }

    @Test
    void anInterruptOrClosingEndsAnAccessThatWaits() throws Exception {
        map(Nodes.open(), allocate(64));
        mapped.putLong(8, 8);
        Thread.currentThread().interrupt();
        segment.setResident(false);
        assertThatThrownBy(() -> mapped.getAndAddLong(0, 0))
                .isInstanceOf(InterruptedException.class);
        segment.setResident(true);
        assertThat(mapped.getLong(8)).isEqualTo(8);

        segment.setResident(false);
        long before = mapped.channelRequests();
        Future<Long> stuck = inBackground(() -> mapped.getLong(0));
        await().pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(() -> mapped.channelRequests() > before);
        mapped.close();
        assertThatThrownBy(stuck::get).hasMessageContaining("JETTY_CLOSED");
    }

    private void map(Nodes opened, MemorySegment memory) throws Exception {
        nodes = opened;
        segment = nodes.home().register(memory, TOKEN, Access.values());
        mapSegment();
    }

    private void mapSegment() throws Exception {
        remote = nodes.user().importSegment(segment.descriptor(), TOKEN, PATIENCE);
        mapped = MappedSegment.map(nodes.user(), remote);
    }

    private void assertWays(long overBypass, long overChannel, Executable access) throws Throwable {
        long bypassBefore = mapped.bypassRequests();
        long channelBefore = mapped.channelRequests();
        access.execute();
        assertThat(mapped.bypassRequests() - bypassBefore).as("bypass").isEqualTo(overBypass);
        assertThat(mapped.channelRequests() - channelBefore).as("channel").isEqualTo(overChannel);
    }
}
