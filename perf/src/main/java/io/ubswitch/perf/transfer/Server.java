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
        Rig rig = Rig.of(session, plan, false);
        long errors = 0;
        for (Message next = session.receive(); !next.is(Kind.END); next = session.receive()) {
            if (next.is(Kind.REST)) {
                while (!session.hasMessage()) {
                    session.doze();
                }
            } else {
                errors += serveRound(rig, Round.read(plan, next.require(Kind.ROUND)));
            }
        }
        rig.close();
        return errors;
    }

    private long serveRound(Rig rig, Round round) throws IOException {
        Meter meter = rig.meter(round);
        session.send(Kind.ROUND);
        meter.follow();
        long errors = rig.countErrors(session.receive().require(Kind.RESULT).nextCount());
        var outcome = new Outcome(meter.throughput(), rig.posted(), errors, WarmUp.compilingMs());
        session.send(Kind.RESULT, outcome.toWords());
        return errors;
    }
}
