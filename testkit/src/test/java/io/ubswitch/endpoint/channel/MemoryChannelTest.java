package io.ubswitch.endpoint.channel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Context;
import io.ubswitch.status.Syndrome;
import java.io.EOFException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryChannelTest extends Members {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPutReachesExactlyThoseWhoReceiveItsPage(boolean isTotal) throws Exception {
        List<MemoryChannel> all = members(3, isTotal);
        ReceiveMapping own = all.get(1).receive(0, 3);
        ReceiveMapping wide = all.get(0).receive(0, 3);
        ReceiveMapping narrow = all.get(2).receive(1, 1);
        TransmitMapping out = all.get(1).transmit(0, 3);
        MemorySegment data = random(2 * PAGE);

        out.put(PAGE / 2, data);
        all.get(1).transmitWithLocalCopy(2, 1).putLong(PAGE - 8, 7);

        assertThat(all.get(1).allReceived().get().isComplete()).isTrue();
        assertThat(wide.memory().asSlice(PAGE / 2, 2 * PAGE).mismatch(data)).isEqualTo(-1);
        assertThat(narrow.memory().mismatch(data.asSlice(PAGE / 2, PAGE))).isEqualTo(-1);
        assertThat(wide.getLong(3 * PAGE - 8)).isEqualTo(7);
        assertThat(own.getLong(3 * PAGE - 8)).isEqualTo(7);
        assertThat(own.writeCount()).as("only the put with local copy").isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateMemberGetsMoreContentsThanTheQueueHolds(boolean isTotal) throws Exception {
        List<MemoryChannel> all = members(2, isTotal);
        all.get(0).receive(10, 400);
        MemorySegment data = random(400 * PAGE);
        all.get(1).transmit(10, 400).put(0, data);
        all.get(1).close();

        MemoryChannel late = builder(fabric.endpoint(), isTotal).join(1, PATIENCE);

        assertThat(late.receive(10, 400).memory().mismatch(data)).isEqualTo(-1);
        assertThat(late.members()).containsExactly(1, 3);
        settle(late);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callerDrivenMembersPlayPingPongWithNoOtherThread(boolean isTotal) throws Exception {
        Context first = fabric.endpoint(settings -> settings.callerDriven(true));
        Context second = fabric.endpoint(settings -> settings.callerDriven(true));
        MemoryChannel channel = builder(first, isTotal).create();
        ReceiveMapping in = channel.receive(0, 1);
        Future<Long> server =
                start(
                        () -> {
                            MemoryChannel other = builder(second, isTotal).join(1, PATIENCE);
                            return play(other, other.receive(1, 1), 1);
                        });

        assertThat(play(channel, in, 0)).isEqualTo(100);
        assertThat(server.get()).isEqualTo(100);
    }

    /** Each side reads the page of its number, and side 1 serves. */
    private static long play(MemoryChannel channel, ReceiveMapping in, int side) throws Exception {
        try (channel) {
            TransmitMapping out = channel.transmit(1 - side, 1);
            for (long ball = 1; ball <= 100; ball++) {
                if (side == 1) {
                    out.putLong(0, ball);
                }
                assertThat(in.awaitLong(0, ball, PATIENCE)).isTrue();
                if (side == 0) {
                    out.putLong(0, ball);
                }
            }
            return in.writeCount();
        }
    }

    @Test
    void sixteenMembersShareAllPagesAndASeventeenthIsRefused() throws Exception {
        List<MemoryChannel> all = members(MemoryChannel.MAX_MEMBERS, false);
        long size = (long) MemoryChannel.PAGE_COUNT * PAGE;
        List<ReceiveMapping> mappings = new ArrayList<>();
        List<Future<ReceiveMapping>> asked = new ArrayList<>();
        all.forEach(member -> asked.add(start(() -> member.receive(0, MemoryChannel.PAGE_COUNT))));
        for (Future<ReceiveMapping> mapping : asked) {
            mappings.add(mapping.get());
        }

        for (int i = 0; i < all.size(); i++) {
            TransmitMapping out = all.get(i).transmitWithLocalCopy(0, MemoryChannel.PAGE_COUNT);
            out.putLong(size / all.size() * (i + 1) - 8, i + 1);
            settle(all.get(i));
        }

        for (ReceiveMapping mapping : mappings) {
            for (int i = 1; i <= all.size(); i++) {
                assertThat(mapping.getLong(size / all.size() * i - 8)).isEqualTo(i);
            }
        }
        Context extra = fabric.endpoint();
        assertFails(Syndrome.MEMORY_CHANNEL_FULL, () -> builder(extra, false).join(9, PATIENCE));
        all.get(8).close();
        assertThat(builder(extra, false).join(1, PATIENCE).members()).hasSize(16).endsWith(17);
    }

    @Test
    void everyOneOfThePagesHoldsItsOwnBytes() throws Exception {
        List<MemoryChannel> all = members(2, false);
        ReceiveMapping in = all.get(1).receive(0, MemoryChannel.PAGE_COUNT);
        TransmitMapping out = all.get(0).transmit(0, MemoryChannel.PAGE_COUNT);

        for (int page = 0; page < MemoryChannel.PAGE_COUNT; page++) {
            out.putInt((long) page * PAGE, ~page);
        }

        settle(all.get(0));
        assertThat(IntStream.range(0, 65_536).filter(p -> in.getInt((long) p * PAGE) != ~p))
                .isEmpty();
    }

    @Test
    void valuesBuffersAndFilesArriveAndLeaveTheirNeighboursAlone(@TempDir Path folder)
            throws Exception {
        List<MemoryChannel> all = members(2, false);
        ReceiveMapping in = all.get(1).receive(5, 20);
        TransmitMapping out = all.get(0).transmit(5, 20);
        MemorySegment data = random(150_001);
        Path path = Files.write(folder.resolve("data"), data.toArray(JAVA_BYTE));
        ByteBuffer buffer = ByteBuffer.wrap(new byte[] {9, 0x21, 0x22, 0x23}).position(1);

        out.putLong(0, -1);
        out.putLong(8, -1);
        out.putByte(1, (byte) 0x11);
        out.putShort(2, (short) 0x8312);
        out.putInt(8, 0x04030201);
        out.put(13, buffer);
        try (FileChannel file = FileChannel.open(path)) {
            out.put(17, file, 1, 150_000);
            assertThatThrownBy(() -> out.put(0, file, 2, 150_000)).isInstanceOf(EOFException.class);
        }

        long mark = all.get(0).mark();
        while (all.get(0).pollReceived(mark).isEmpty()) {
            Thread.sleep(1);
        }
        assertThat(HexFormat.of().formatHex(in.memory().asSlice(0, 17).toArray(JAVA_BYTE)))
                .isEqualTo("ff111283ffffffff01020304ff21222300");
        assertThat(in.memory().asSlice(17, 150_000).mismatch(data.asSlice(1))).isEqualTo(-1);
        assertThat(buffer.hasRemaining()).isFalse();
    }

    @Test
    void aPutAfterALongRestWakesAReaderWithoutAFlush() throws Exception {
        Duration day = Duration.ofDays(1); // No heartbeat comes to help.
        MemoryChannel writer = builder(fabric.endpoint(), false).timeout(day).create();
        ReceiveMapping in =
                builder(fabric.endpoint(), false).timeout(day).join(1, PATIENCE).receive(0, 1);
        TransmitMapping out = writer.transmit(0, 1);
        assertThat(in.awaitWrite(0, Duration.ofMillis(20))).isFalse();
        Future<Boolean> woken = start(() -> in.awaitWrite(0, PATIENCE));

        out.putLong(0, 1);

        assertThat(woken.get()).isTrue();
        assertThat(in.getLong(0)).isEqualTo(1);
    }

    @Test
    void aSpinningReaderSeesNoTornFlagAndNoFlagBeforeItsData() throws Exception {
        List<MemoryChannel> all = members(2, false);
        ReceiveMapping in = all.get(1).receive(0, 1);
        TransmitMapping out = all.get(0).transmit(0, 1);
        int last = 100_000;
        Future<Boolean> isSound =
                start(
                        () -> {
                            long flag = 0;
                            while ((int) flag != last) {
                                flag = in.getLong(0);
                                if (flag >>> 32 != (int) flag || in.getInt(PAGE - 4) < (int) flag) {
                                    return false;
                                }
                            }
                            return true;
                        });

        for (int count = 1; count <= last; count++) {
            out.putInt(PAGE - 4, count);
            out.putLong(0, count * 0x1_0000_0001L);
        }

        assertThat(isSound.get()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsThatShareAMemberAndFillItsQueueLoseNothing(boolean isCallerDriven)
            throws Exception {
        ReceiveMapping in = builder(fabric.endpoint(), false).create().receive(0, 600);
        Context context = fabric.endpoint(settings -> settings.callerDriven(isCallerDriven));
        MemoryChannel writer = builder(context, false).join(1, PATIENCE);
        TransmitMapping out = writer.transmit(0, 600);
        MemorySegment data = random(600 * PAGE);
        var next = new AtomicLong();
        Callable<Boolean> work =
                () -> {
                    for (long at; (at = next.getAndAdd(600)) < data.byteSize(); ) {
                        out.put(at, data, at, 600);
                    }
                    return writer.awaitAllReceived(PATIENCE).isPresent();
                };

        for (Future<Boolean> thread : List.of(start(work), start(work), start(work))) {
            assertThat(thread.get()).isTrue();
        }

        assertThat(in.memory().mismatch(data)).isEqualTo(-1);
    }

    @Test
    void smallPutsAllocateNothingAndShareTransfers() throws Exception {
        MemoryChannel channel =
                builder(fabric.endpoint(settings -> settings.callerDriven(true)), false).create();
        TransmitMapping out = channel.transmit(0, 1);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;

        for (int turn = 1; turn <= 10; turn++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 4000; i++) {
                out.putLong(8 * (i % 1024), i);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            assertThat(channel.mark()).as("batches").isEqualTo(turn);
            channel.flush();
        }

        assertThat(least).isZero();
    }

    @Test
    void aClosedMappingStandsStillAndANewOneCatchesUp() throws Exception {
        List<MemoryChannel> all = members(3, false);
        all.get(0).receive(0, 1); // The oldest, but it lacks its own puts.
        all.get(1).receive(0, 1);
        ReceiveMapping old = all.get(2).receive(0, 1);
        old.close();
        all.get(2).receive(1, 1);

        all.get(0).transmit(0, 1).putLong(0, 5);
        settle(all.get(0));

        assertThat(all.get(2).receive(0, 1).getLong(0)).isEqualTo(5);
        assertThat(old.getLong(0)).isZero();
        assertThatIllegalStateException().isThrownBy(() -> old.awaitWrite(0, PATIENCE));
    }
}
