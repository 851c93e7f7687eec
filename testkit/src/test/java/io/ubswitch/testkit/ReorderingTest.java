package io.ubswitch.testkit;

import static io.ubswitch.testkit.Server.PATIENCE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.WorkRequest;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReorderingTest {
    private static final Duration STEP = Duration.ofNanos(100_000);
    private static final int SEEDS = 6;
    private static final int RUNS = 4;

    /** Two requests to a word that holds 0. It tells whether they took effect in order. */
    private interface Program {
        boolean run(Bench bench) throws Exception;
    }

    private static final List<Program> WRONG =
            List.of(
                    bench -> bench.writeThenFetch(0, 0),
                    bench -> bench.writeThenFetch(0, Jfs.FENCE),
                    bench -> bench.writeThenFetch(Jfs.NO_ORDER, Jfs.STRONG_ORDER),
                    bench -> bench.fetchThenWrite(0));

    private static final List<Program> RIGHT =
            List.of(
                    bench -> bench.writeThenFetch(0, Jfs.STRONG_ORDER),
                    bench -> bench.fetchThenWrite(Jfs.STRONG_ORDER),
                    bench -> bench.fetchThenWrite(Jfs.FENCE),
                    bench -> bench.readThenWrite(Jfs.FENCE));

    @ParameterizedTest
    @EnumSource(names = {"ROI", "ROT", "ROL"})
    void aWrongProgramFailsWithSomeSeedsAndAgainWithTheSame(ServiceMode mode) throws Exception {
        List<List<Boolean>> bySeed = new ArrayList<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            bySeed.add(outcomes(seed, mode, WRONG, 1));
        }

        for (int program = 0; program < WRONG.size(); program++) {
            int index = program;
            assertThat(bySeed).as("program %d", index).anyMatch(outcome -> !outcome.get(index));
        }
        assertThat(outcomes(0, mode, WRONG, RUNS))
                .startsWith(bySeed.getFirst().toArray(Boolean[]::new))
                .isEqualTo(outcomes(0, mode, WRONG, RUNS))
                .isNotEqualTo(outcomes(1, mode, WRONG, RUNS));
    }

    @ParameterizedTest
    @EnumSource(names = {"ROI", "ROT", "ROL"})
    void aRightProgramNeverFails(ServiceMode mode) throws Exception {
        assertThat(outcomes(1, mode, RIGHT, 3 * RUNS)).containsOnly(true);
    }

    @Test
    void withoutReorderingAWrongProgramPassesByLuck() throws Exception {
        try (var fabric = TestFabric.start()) {
            assertThat(new Bench(fabric, ServiceMode.ROI).run(WRONG, RUNS)).containsOnly(true);
        }
    }

    @ParameterizedTest
    @EnumSource
    void messagesKeepTheirOrderUnlessFreedOfIt(ServiceMode mode) throws Exception {
        List<Long> sent = LongStream.range(0, 32).boxed().toList();
        try (var fabric = TestFabric.start().reorder(STEP)) {
            var bench = new Bench(fabric, mode);

            assertThat(bench.arrivals(sent, Jfs.ANY_COMPLETION_ORDER))
                    .containsExactlyInAnyOrderElementsOf(sent)
                    .isNotEqualTo(sent);
            assertThat(bench.arrivals(sent, 0).equals(sent)).isEqualTo(mode != ServiceMode.UNO);
        }
    }

    @Test
    void heldRequestsAreFlushedWithTheirJetty() throws Exception {
        try (var fabric = TestFabric.start().reorder(STEP)) {
            Context near = fabric.endpoint(b -> b.callerDriven(true));
            var server = Server.on(fabric.endpoint());
            RemoteSegment data = server.from(near);
            var closed = Client.on(near, b -> b);
            closed.jetty().postFetchAdd(0, closed.local(), 0, data, 0, 100, 0);

            closed.jetty().close();

            assertThat(closed.results(1)).containsExactly(Syndrome.JETTY_CLOSED);
            for (int sum = 0; sum < RUNS; sum++) {
                assertThat(near.createAsyncJetty().fetchAdd(data, 0, 1)).isEqualTo(sum);
            }
            assertThatIllegalArgumentException().isThrownBy(() -> fabric.reorder(Duration.ZERO));
        }
    }

    private static List<Boolean> outcomes(
            long seed, ServiceMode mode, List<Program> programs, int runs) throws Exception {
        try (var fabric = TestFabric.start(seed).reorder(STEP)) {
            return new Bench(fabric, mode).run(programs, runs);
        }
    }

    private static final class Bench {
        private final Context near;
        private final Server server;
        private final Client client;
        private final RemoteSegment data;

        Bench(TestFabric fabric, ServiceMode mode) throws Exception {
            near = fabric.endpoint();
            server = Server.on(fabric.endpoint());
            client = Client.on(near, b -> b.serviceMode(mode));
            data = server.from(near);
        }

        List<Boolean> run(List<Program> programs, int runs) throws Exception {
            List<Boolean> outcomes = new ArrayList<>();
            for (int run = 0; run < runs; run++) {
                for (Program program : programs) {
                    server.segment().memory().set(JAVA_LONG, 0, 0);
                    outcomes.add(program.run(this));
                }
            }
            return outcomes;
        }

        boolean writeThenFetch(int writeFlags, int fetchFlags) throws Exception {
            return fetchedBy(write().flags(writeFlags), fetch().flags(fetchFlags)) != 0;
        }

        boolean fetchThenWrite(int writeFlags) throws Exception {
            return fetchedBy(fetch(), write().flags(writeFlags)) == 0;
        }

        boolean readThenWrite(int writeFlags) throws Exception {
            WorkRequest read = new WorkRequest().read(0, data, 0).add(client.local(), 0, 8);
            return fetchedBy(read, write().flags(writeFlags)) == 0;
        }

        List<Long> arrivals(List<Long> values, int flags) throws Exception {
            var receiver = Client.on(server.context(), b -> b);
            RemoteJetty inbox = near.importJetty(receiver.jetty().descriptor(), 0, PATIENCE);
            List<WorkRequest> sends = new ArrayList<>();
            for (long value : values) {
                receiver.jetty().postReceive(0, receiver.local(), 0, 8);
                sends.add(new WorkRequest().sendWithImmediate(0, inbox, value).flags(flags));
            }
            client.jetty().post(sends);
            assertThat(client.results(values.size())).containsOnly(Syndrome.NONE);
            return receiver.take(values.size()).stream().map(Completion::immediate).toList();
        }

        private WorkRequest write() {
            return new WorkRequest()
                    .write(0, data, 0)
                    .inline(MemorySegment.ofArray(new long[] {1}), 0, 8);
        }

        private WorkRequest fetch() {
            return new WorkRequest().fetchAdd(0, data, 0, 0).add(client.local(), 0, 8);
        }

        private long fetchedBy(WorkRequest first, WorkRequest second) throws Exception {
            client.jetty().post(List.of(first, second));
            assertThat(client.results(2)).containsOnly(Syndrome.NONE);
            return client.local().memory().get(JAVA_LONG, 0);
        }
    }
}
