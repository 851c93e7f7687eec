package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.Figure;
import io.ubswitch.perf.cli.Report;
import io.ubswitch.perf.cli.WarmUp;
import io.ubswitch.perf.transfer.Message.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The side that names its peer. It decides on the rounds, and reports them. */
final class Client {
    private final Session session;
    private final Rig rig;
    private int pass;
    private long errorsAtSize;

    Client(Session session, int serverCna, Plan plan) throws IOException {
        this.session = session;
        session.connect(serverCna);
        session.send(Kind.HELLO, plan.benchmark().ordinal());
        plan.benchmark().requireAtPeer(session.receive().require(Kind.HELLO));
        session.send(Kind.PLAN, plan.toWords());
        rig = Rig.of(session, plan, true);
    }

    /** Returns the errors that either side found, warm-ups included. */
    long run(Schedule schedule, Report report) throws IOException {
        long errors = 0;
        for (long bytes : schedule.sizes()) {
            errorsAtSize = 0;
            schedule.warmUp().run(durationNs -> warmUp(bytes, durationNs));
            measure(nextRound(bytes, schedule.iterations(), schedule.durationNs()), report);
            errors += errorsAtSize;
        }
        rig.close();
        session.send(Kind.END);
        return errors;
    }

    /** Plays one round, and returns its figures. Their count of errors includes earlier rounds. */
    List<Figure> runRound(long bytes, long durationNs) throws IOException {
        Round round = nextRound(bytes, Round.NO_LIMIT, durationNs);
        Meter meter = rig.meter(round);
        return row(round, meter, play(round, meter).throughput());
    }

    private long warmUp(long bytes, long durationNs) throws IOException {
        Round round = nextRound(bytes, Round.NO_LIMIT, durationNs);
        Outcome server = play(round, rig.meter(round));
        return server.compilingMs() + WarmUp.compilingMs();
    }

    /** A round that breaks off is reported as far as it went. */
    private void measure(Round round, Report report) throws IOException {
        Meter meter = rig.meter(round);
        try {
            report.print(row(round, meter, play(round, meter).throughput()));
        } catch (IOException failure) {
            if (session.failedCompletions() > 0) {
                report.print(row(round, meter, Throughput.NONE));
            }
            throw failure;
        }
    }

    private Outcome play(Round round, Meter meter) throws IOException {
        session.send(Kind.ROUND, round.toWords());
        session.receive().require(Kind.ROUND);
        meter.lead();
        session.send(Kind.RESULT, rig.posted());
        Outcome server = Outcome.read(session.receive().require(Kind.RESULT));
        errorsAtSize += server.errors() + rig.countErrors(server.requests());
        return server;
    }

    private Round nextRound(long bytes, long iterations, long durationNs) {
        pass = (pass + 1) % Round.PASSES;
        return new Round(bytes, pass, iterations, durationNs);
    }

    private List<Figure> row(Round round, Meter meter, Throughput server) {
        List<Figure> row = new ArrayList<>();
        row.add(Figure.count("bytes", round.bytes()));
        row.addAll(meter.figures(server));
        row.add(Figure.count("errors", errorsAtSize + session.failedCompletions()));
        return row;
    }
}
