package io.ubswitch.perf.transfer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.endpoint.Context;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.perf.Invocation;
import io.ubswitch.perf.transfer.Message.Kind;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** A client and a server in this JVM, joined by one link on loopback. */
class TransferTest {
    private TwoHosts hosts;

    @BeforeEach
    void chooseAddresses() throws IOException {
        try (var lab = Lab.open()) {
            hosts = lab.onFreePorts(TwoHosts::direct);
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {"ATOMIC.*", "CHANNEL_LAT"},
            mode = EnumSource.Mode.MATCH_NONE)
    void measuresEachSize(Benchmark benchmark) {
        Invocation client = run(benchmark.label(), "-s 1,9,70001 -n 300 --json");

        assertThat(client.rows()).map(row -> row.get("bytes").asInt()).containsExactly(1, 9, 70001);
        for (JsonNode row : client.rows()) {
            assertThat(row.get("iterations").asLong()).isEqualTo(300);
            assertThat(row.get("errors").asLong()).isZero();
            assertThat(row.get("mib_per_s").asDouble() * (1 << 20))
                    .isPositive()
                    .isCloseTo(
                            row.get("mpps").asDouble() * 1e6 * row.get("bytes").asInt(),
                            withinPercentage(1));
            assertThat(row.has("p999_us")).isEqualTo(benchmark.isLatency());
        }
    }

    @ParameterizedTest
    @CsvSource({"channel_lat, ''", "channel_lat, -e", "store_lat, --transport rtp", "rpc_bw, -T 3"})
    void theProgrammingModelsTestsTakeTheirFlags(String test, String flags) {
        assertThat(run(test, ("-s 8,20K -n 50 --json " + flags).strip()).rows())
                .map(row -> row.get("iterations") + " " + row.get("errors"))
                .containsExactly("50 0", "50 0");
    }

    @ParameterizedTest
    @CsvSource({
        "channel_lat, -s 7, 8 to 8M bytes",
        "rpc_lat, -s 9M, 1 to 8M bytes",
        "rpc_bw, -T 4097, the most is 4096",
        "rpc_bw, --transport ctp, uses RTP",
        "channel_bw, -B, tests of Jetties",
        "load_lat, --transport ctp, bypass or rtp"
    })
    void andRefuseOthers(String test, String flags, String reason) {
        Invocation client = client(test, flags);
        assertThat(client.status()).isEqualTo(2);
        assertThat(client.err()).contains(reason);
    }

    /** Time is spent on nothing but the messages, so their rate bounds their mean latency. */
    @ParameterizedTest
    @CsvSource({"write_lat", "send_lat", "read_lat"})
    void latencyIsThatOfOneMessage(String test) {
        JsonNode row = run(test, "-n 500 --json").rows().getFirst();

        assertThat(row.get("mean_us").asDouble() * row.get("mpps").asDouble()).isBetween(0.0, 1.01);
        assertThat(
                        Stream.of("min_us", "p50_us", "p99_us", "p999_us", "max_us")
                                .map(key -> row.get(key).asDouble())
                                .toList())
                .isSorted()
                .allMatch(us -> us > 0);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource({
        "write_bw, -B, 2002",
        "read_bw, -B -e, 2002",
        "send_bw, -B -J 3, 2002",
        "write_bw, -T 1 -l 1, 1001",
        "send_bw, -J 7 -T 17 -l 8 -Q 10, 1001",
        "read_bw, -Q 500, 1001",
        "write_lat, -e, 1001",
        "send_lat, -e, 1001"
    })
    void movesExactlyTheMessagesAskedFor(String test, String flags, long messages) {
        JsonNode row = run(test, flags + " -s 100 -n 1001 --json").rows().getFirst();
        assertThat(row.get("iterations").asLong()).isEqualTo(messages);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource({
        "atomic_bw, -J 3 -Q 4, 8",
        "atomic_bw, -A cas --ctp --mode rol, 8",
        "atomic_lat, -A CAS, 8",
        "write_bw, --mode rot --channels 4 --cc ldcp, 65536",
        "write_bw, --mode rol --cc dcqcn, 65536",
        "read_bw, --transport bypass, 65536",
        "write_lat, --transport bypass, 64",
        "send_bw, --ctp --cc fecn-rtt, 8192",
        "read_bw, --cc caqm, 65536",
        "send_lat, --transport utp, 2"
    })
    void runsEachServiceAtASizeThatItAllows(String test, String flags, long bytes) {
        JsonNode row = run(test, flags + " -n 300 --json").rows().getFirst();

        assertThat(row.get("bytes").asLong()).isEqualTo(bytes);
        assertThat(row.get("iterations").asLong()).isEqualTo(300);
        assertThat(row.get("errors").asLong()).isZero();
    }

    @Test
    void aTimedRunEndsThoughMostRequestsYieldNoCompletion() {
        JsonNode row = run("send_bw", "-D 0.05 -J 5 -Q 64 -l 3 -B -s 8 --json").rows().getFirst();
        assertThat(row.get("iterations").asLong()).isPositive();
    }

    @Test
    void allSizesArePowersOfTwo() {
        assertThat(run("read_bw", "-a -n 2 --warmup 0 --json").rows())
                .map(row -> row.get("bytes").asLong())
                .isEqualTo(LongStream.iterate(2, n -> n <= 8 << 20, n -> 2 * n).boxed().toList());
    }

    @Test
    void aRateLimitHoldsMessagesBack() {
        long startNs = System.nanoTime();
        JsonNode row =
                run("write_bw", "-s 1000 -n 101 --rate_limit 800kbit -e --json").rows().getFirst();
        assertThat(System.nanoTime() - startNs).isGreaterThan(1_000_000_000);
        assertThat(row.get("mpps").asDouble()).isPositive().isLessThanOrEqualTo(100e-6);
    }

    @Test
    void printsATableForPeople() {
        assertThat(
                        run("send_bw", "-s 4K -n 10")
                                .out()
                                .lines()
                                .map(line -> line.strip().replaceAll(" +", " ")))
                .satisfiesExactly(
                        title -> assertThat(title).startsWith("send_bw with 0x000202"),
                        heading ->
                                assertThat(heading)
                                        .isEqualTo(
                                                "bytes iterations peak_mib_per_s mib_per_s mpps"
                                                        + " errors"),
                        row -> assertThat(row).matches("4096 10( [0-9.]+){3} 0"));
    }

    @Test
    void bothSidesRefuseDifferentTests() {
        var server = inBackground("read_bw -s 8" + at(hosts.b()));
        Invocation client = client("write_bw", "");

        assertThat(client.status()).isOne();
        assertThat(client.err()).contains("the peer runs read_bw, not write_bw");
        assertThat(server.join().status()).isOne();
        assertThat(server.join().err())
                .contains("the client's flags apply in place of -s", "the peer runs write_bw");
    }

    @ParameterizedTest
    @EnumSource(names = {"WRITE_BW", "READ_BW", "SEND_BW"})
    void oneWrongBitIsAnError(Benchmark benchmark) throws IOException {
        var client = inBackground(clientLine(benchmark.label(), "-s 3M -n 3 --warmup 0 --json"));
        try (Context context = Session.openContext(hosts.b().context())) {
            var session = new Session(context, true);
            Plan plan = greet(session, benchmark);
            var bench = new Workbench(session, plan);
            bench.prepare(Round.read(plan, session.receive()));
            flipLastBit(bench.sourceMemory());
            session.send(Kind.ROUND);
            long requests = session.receive().nextCount();
            flipLastBit(bench.sinkMemory());
            var outcome = new Outcome(Throughput.NONE, 0, bench.countErrors(requests), 0);
            session.send(Kind.RESULT, outcome.toWords());
            session.receive().require(Kind.END);
        }
        assertThat(client.join().rows().getFirst().get("errors").asLong()).isOne();
        assertThat(client.join().err()).contains("not what was sent");
        assertThat(client.join().status()).isOne();
    }

    @Test
    void failedCompletionsAreErrors() throws IOException {
        var client = inBackground(clientLine("write_bw", "-D 100 --warmup 0 --json"));
        try (Context context = Session.openContext(hosts.b().context())) {
            var session = new Session(context, true);
            var bench = new Workbench(session, greet(session, Benchmark.WRITE_BW));
            session.receive().require(Kind.ROUND);
            session.send(Kind.ROUND);
            while (bench.sinkMemory().get(JAVA_LONG, 0) == 0) {
                session.step();
            }
        }
        assertThat(client.join().rows().getFirst().get("errors").asLong()).isPositive();
        assertThat(client.join().err()).contains("the test failed", "0x000202");
        assertThat(client.join().status()).isOne();
    }

    private static Plan greet(Session session, Benchmark benchmark) throws IOException {
        session.accept();
        session.receive().require(Kind.HELLO);
        session.send(Kind.HELLO, benchmark.ordinal());
        return Plan.read(benchmark, session.receive());
    }

    private static void flipLastBit(MemorySegment memory) {
        long last = memory.byteSize() - 1;
        memory.set(JAVA_BYTE, last, (byte) (memory.get(JAVA_BYTE, last) ^ 1));
    }

    /** Runs both sides, which must succeed, and returns the client's. */
    private Invocation run(String test, String flags) {
        var server = inBackground(test + (flags.contains("-e") ? " -e" : "") + at(hosts.b()));
        Invocation client =
                client(test, flags + (flags.contains("--warmup") ? "" : " --warmup 0.01"));
        assertThat(client.err()).isEmpty();
        assertThat(client.status()).isZero();
        assertThat(server.join().status()).as(server.join().err()).isZero();
        return client;
    }

    private Invocation client(String test, String flags) {
        return Invocation.of(clientLine(test, flags));
    }

    private String clientLine(String test, String flags) {
        return test + " " + flags + at(hosts.a()) + " " + hosts.b().cna();
    }

    private static CompletableFuture<Invocation> inBackground(String commandLine) {
        return CompletableFuture.supplyAsync(
                () -> Invocation.of(commandLine), Thread.ofPlatform().daemon()::start);
    }

    private static String at(Host host) {
        return " --cna %d --listen %s --via %s".formatted(host.cna(), host.listen(), host.peer());
    }
}
