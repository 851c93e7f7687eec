package io.ubswitch.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.channel.ChannelBuilder;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.endpoint.channel.Receipt;
import io.ubswitch.endpoint.channel.ReceiveMapping;
import io.ubswitch.endpoint.channel.TransmitMapping;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class MemoryChannelTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int PAGE = MemoryChannel.PAGE_BYTES;

    private final TestFabric fabric = TestFabric.start();

    @AfterEach
    void close() {
        fabric.close();
    }

    private static ChannelBuilder builder(Context context, boolean isTotal) {
        return MemoryChannel.builder(context, "test").timeout(PATIENCE).totalOrder(isTotal);
    }

    private List<MemoryChannel> members(int count, boolean isTotal) throws Exception {
        List<MemoryChannel> members = new ArrayList<>();
        members.add(builder(fabric.endpoint(), isTotal).create());
        while (members.size() < count) {
            int contact = members.getLast().members().getLast();
            members.add(builder(fabric.endpoint(), isTotal).join(contact, PATIENCE));
        }
        return members;
    }

    private static MemorySegment random(int bytes) {
        byte[] data = new byte[bytes];
        new Random(bytes).nextBytes(data);
        return MemorySegment.ofArray(data);
    }

    private static void settle(MemoryChannel writer) throws Exception {
        assertThat(writer.awaitAllReceived(PATIENCE)).contains(new Receipt(List.of()));
    }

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
        assertThat(own.writes()).as("only the put with local copy").isEqualTo(1);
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
        var server =
                new FutureTask<>(
                        () -> {
                            MemoryChannel other = builder(second, isTotal).join(1, PATIENCE);
                            return play(other, other.receive(1, 1), 1);
                        });
        Thread.ofPlatform().start(server);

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
            return in.writes();
        }
    }
}
