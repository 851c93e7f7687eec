package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.WarmUp;
import io.ubswitch.perf.transfer.Message.Kind;
import java.io.IOException;

/** The side that waits. It serves one client's test, and leaves the figures to the client. */
final class Server {
    private final Session session;
    private final Benchmark benchmark;

    Server(Session session, Benchmark benchmark) {
        this.session = session;
        this.benchmark = benchmark;
    }

    /** Returns the errors that this side found. */
    long serve() throws IOException {
        session.accept();
        Message hello = session.receive().require(Kind.HELLO);
        session.send(Kind.HELLO, benchmark.ordinal());
        benchmark.requireAtPeer(hello);
        Plan plan = Plan.read(benchmark, session.receive().require(Kind.PLAN));
        var bench = new Workbench(session, plan);
        long errors = 0;
        for (Message next = session.receive(); !next.is(Kind.END); next = session.receive()) {
            errors += serveRound(bench, plan, Round.read(plan, next.require(Kind.ROUND)));
        }
        return errors;
    }

    private long serveRound(Workbench bench, Plan plan, Round round) throws IOException {
        Meter meter = Meter.of(session, bench, plan, round);
        session.send(Kind.ROUND);
        meter.follow();
        long errors = bench.countErrors(session.receive().require(Kind.RESULT).nextCount());
        var outcome = new Outcome(meter.throughput(), bench.posted(), errors, WarmUp.compilingMs());
        session.send(Kind.RESULT, outcome.toWords());
        return errors;
    }
}
