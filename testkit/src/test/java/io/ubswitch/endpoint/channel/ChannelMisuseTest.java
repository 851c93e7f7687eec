package io.ubswitch.endpoint.channel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Context;
import io.ubswitch.status.Syndrome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChannelMisuseTest extends Members {
    @Test
    void badArgumentsAreRefusedAndChangeNothing() throws Exception {
        Context context = fabric.endpoint();
        MemoryChannel channel = builder(context, false).create();
        ReceiveMapping in = channel.receive(1, 2);
        TransmitMapping out = channel.transmitWithLocalCopy(1, 1);

        for (ThrowingCallable call :
                List.<ThrowingCallable>of(
                        () -> channel.receive(2, 5),
                        () -> channel.receive(65_535, 2),
                        () -> channel.transmit(-1, 1),
                        () -> channel.transmit(0, 0),
                        () -> channel.pollReceived(9),
                        () -> channel.awaitAllReceived(Duration.ofSeconds(-1)),
                        () -> out.putLong(4, 1),
                        () -> in.getInt(2),
                        () -> in.memory().set(JAVA_BYTE, 0, (byte) 1),
                        () -> builder(context, false).create(),
                        () -> builder(context, false).timeout(Duration.ofMillis(99)),
                        () -> MemoryChannel.builder(context, "é".repeat(121)))) {
            assertThatIllegalArgumentException().isThrownBy(call);
        }
        for (ThrowingCallable call :
                List.<ThrowingCallable>of(
                        () -> out.putByte(PAGE, (byte) 1),
                        () -> out.put(PAGE - 1, random(2)),
                        () -> out.put(0, random(2), 1, 2),
                        () -> in.getLong(-8))) {
            assertThatThrownBy(call).isInstanceOf(IndexOutOfBoundsException.class);
        }
        BooleanSupplier closes =
                () -> {
                    channel.close();
                    return true;
                };
        assertThatIllegalStateException().isThrownBy(() -> channel.await(closes, PATIENCE));

        settle(channel);
        assertThat(in.writeCount()).isZero();
    }

    @Test
    void aJoinThatCannotWorkSaysWhy() throws Exception {
        builder(fabric.endpoint(), false).token(7).create();
        Context other = fabric.endpoint();

        assertFails(Syndrome.REMOTE_ABORT, () -> builder(other, false).join(1, PATIENCE));
        assertFails(
                Syndrome.MEMORY_CHANNEL_MISMATCH,
                () -> builder(other, true).token(7).join(1, PATIENCE));

        assertThat(builder(other, false).token(7).join(1, PATIENCE).members())
                .containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingTheChannelOrItsContextEndsEveryWait(boolean isCallerDriven) throws Exception {
        Context context = fabric.endpoint(settings -> settings.callerDriven(isCallerDriven));
        for (boolean closesContext : new boolean[] {false, true}) {
            MemoryChannel channel = builder(context, false).timeout(Duration.ofDays(1)).create();
            ReceiveMapping in = channel.receive(0, 1);
            TransmitMapping out = channel.transmit(0, 1);
            Callable<Boolean> wait = () -> in.awaitWrite(0, Duration.ofDays(1));
            List<Future<Boolean>> waits = List.of(start(wait), start(wait));
            Thread.sleep(10);

            (closesContext ? context : channel).close();

            for (Future<Boolean> each : waits) {
                assertThatThrownBy(each::get)
                        .hasCauseInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("is closed");
            }
            assertThatIllegalStateException().isThrownBy(() -> out.putLong(0, 1));
            in.close();
            channel.close();
        }
    }

    @Test
    void totalOrderNeedsAMajorityUnlessAllMembersSayOtherwise() throws Exception {
        MemoryChannel first = builder(fabric.endpoint(), true).needsMajority(false).create();
        ChannelBuilder second = builder(fabric.endpoint(), true);

        assertFails(Syndrome.MEMORY_CHANNEL_MISMATCH, () -> second.join(1, PATIENCE));
        MemoryChannel joined = second.needsMajority(false).join(1, PATIENCE);

        assertThat(joined.members()).containsExactly(1, 2);
        assertThat(first.await(() -> first.members().size() == 2, PATIENCE)).isTrue();
    }

    @Test
    void aListenerThatThrowsStopsOnlyItsMember() throws Exception {
        List<MemoryChannel> all = members(2, false);
        var fault = new ArithmeticException("mine");
        all.get(1)
                .receive(
                        0,
                        1,
                        (_, _, _) -> {
                            throw fault;
                        });
        TransmitMapping out = all.get(0).transmit(0, 1);
        out.putLong(0, 1);
        assertThatIllegalStateException()
                .isThrownBy(() -> all.get(1).await(() -> false, PATIENCE))
                .withCause(fault);

        out.putLong(0, 2);

        assertThat(all.get(0).allReceived().get().failed()).containsExactly(2);
    }
}
