package io.ubswitch.endpoint.channel;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Context;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checker, and the timeouts, on real endpoints and a switch. */
class FailoverTest extends Members {
    private final OrderChecker checker = new OrderChecker();

    /** A member that reads all the checker's pages, and writes under the number of its CNA. */
    private final class Player {
        final int cna;
        final MemoryChannel channel;
        final OrderChecker.Reader reader = checker.newReader();
        final TransmitMapping out;
        int puts;

        Player(Context context, ChannelBuilder builder) throws Exception {
            cna = context.cna();
            channel = cna == 1 ? builder.create() : builder.join(cna - 1, PATIENCE);
            reader.memory = channel.receive(0, OrderChecker.PAGES, reader).memory();
            out = channel.transmitWithLocalCopy(0, OrderChecker.PAGES);
        }

        void put() throws Exception {
            out.putLong(OrderChecker.offsetOf(cna, puts), OrderChecker.valueOf(cna, puts));
            puts++;
            channel.flush();
        }
    }

    private static void play(List<Player> players, int rounds) throws Exception {
        for (int round = 0; round < rounds; round++) {
            for (Player player : players) {
                player.put();
            }
        }
    }

    private void assertAllHaveAll(List<Player> players, Integer... failed) throws Exception {
        for (Player writer : players) {
            assertThat(writer.channel.allReceived().get().failed()).containsExactly(failed);
            for (Player player : players) {
                assertThat(player.reader.countOf(writer.cna)).isEqualTo(writer.puts);
            }
        }
        assertThat(checker.breachOfWriterOrder()).isEmpty();
    }

    @Test
    void oneOrderSurvivesLossDelayACutLinkTheSequencersDeathAndALateJoin() throws Exception {
        List<Context> contexts = Stream.generate(fabric::endpoint).limit(6).toList();
        Function<Context, ChannelBuilder> settings =
                context -> builder(context, true).timeout(Duration.ofSeconds(2));
        List<Player> players = new ArrayList<>();
        for (Context context : contexts.subList(0, 5)) {
            players.add(new Player(context, settings.apply(context)));
        }
        fabric.cable(contexts.get(2)).lose(0.02);
        fabric.cable(contexts.get(3)).delay(Duration.ofMillis(2));
        play(players, 50);
        settle(players.get(4).channel);
        play(players, 50);

        fabric.cable(contexts.get(1)).cut();
        fabric.kill(contexts.get(0));
        play(players.subList(1, 5), 50);
        List<Player> survivors = new ArrayList<>(players.subList(2, 5));
        Future<Player> late =
                start(() -> new Player(contexts.get(5), settings.apply(contexts.get(5))));
        while (!late.isDone() && survivors.getFirst().puts < OrderChecker.PUTS - 50) {
            play(survivors, 1);
            Thread.sleep(5);
        }
        survivors.add(late.get());
        play(survivors, 50);

        assertAllHaveAll(survivors, 1, 2);
        assertFails(
                Syndrome.MAJORITY_LOST, () -> players.get(1).channel.await(() -> false, PATIENCE));
        assertThat(checker.breachOfTotalOrder()).isEmpty();
        assertThat(late.get().reader.memory.mismatch(players.get(2).reader.memory)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void losingOneOfTwoPathsLosesRepeatsAndReordersNothing(int port) throws Exception {
        List<Context> contexts = List.of(fabric.endpoint(2, _ -> {}), fabric.endpoint(2, _ -> {}));
        List<Player> players = new ArrayList<>();
        for (Context context : contexts) {
            players.add(new Player(context, builder(context, false)));
        }
        play(players, 200);

        contexts.forEach(context -> fabric.cable(context, port).cut());
        play(players, 200);

        assertAllHaveAll(players);
    }

    @Test
    void aDeadReaderHoldsUpAFullQueueOnlyUntilTheTimeoutAndIsNamedUntilItIsBack() throws Exception {
        Duration timeout = Duration.ofSeconds(1);
        Context first = fabric.endpoint(settings -> settings.peerTimeout(Duration.ofDays(1)));
        MemoryChannel writer = builder(first, false).timeout(timeout).create();
        writer.receive(0, 400);
        Context second = fabric.endpoint();
        builder(second, false).timeout(timeout).join(1, PATIENCE).receive(0, 400);
        MemorySegment data = random(400 * PAGE);

        fabric.kill(second);
        writer.transmitWithLocalCopy(0, 400).put(0, data);

        assertThat(writer.members()).containsExactly(1);
        assertThat(writer.allReceived().get().failed()).containsExactly(2);
        Context again = fabric.endpoint(settings -> settings.cna(2));
        MemoryChannel back = builder(again, false).timeout(timeout).join(1, PATIENCE);
        assertThat(back.receive(0, 400).memory().mismatch(data)).isEqualTo(-1);
        settle(writer);
    }
}
