package io.ubswitch.perf.soak;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.perf.soak.load.Books;
import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.News;
import io.ubswitch.perf.soak.load.Order;
import io.ubswitch.perf.soak.load.Violation;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Runs rounds until the time is up or a check fails. Each has a calm part in which everything must
 * work, then perhaps faults, and then a rest in which everything must balance.
 */
final class Soak {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long SECOND_NS = 1_000_000_000;
    private static final String NOT_BEGUN = "has not begun the round";
    private static final int LOOKS_AT_CREDIT = 4;
    private static final int MOST_RECONNECTS = 10;
    private static final Set<String> ENDED_CHANNEL =
            Set.of(Syndrome.CHANNEL_RESET.name(), Syndrome.MESSAGE_ABANDONED.name());

    private final Settings settings;
    private final Testbed testbed;
    private final IpLoad ip;
    private final Tally tally;
    private final BooleanSupplier isInterrupted;
    private final Vigil vigil;
    private final Balance balance = new Balance();
    private final Vitals vitals = new Vitals();

    Soak(
            Settings settings,
            Testbed testbed,
            IpLoad ip,
            Tally tally,
            BooleanSupplier isInterrupted) {
        this.ip = ip;
        this.settings = settings;
        this.testbed = testbed;
        this.tally = tally;
        this.isInterrupted = isInterrupted;
        vigil = new Vigil(testbed.members(), tally, PATIENCE, isInterrupted);
    }

    /** Throws if the fabric does not come up, which is no result of a soak. */
    Soak prepare() throws IOException {
        try {
            vigil.await(this::unreadiness);
            vigil.await(this::unlinked);
            // At any one moment, a frame of the manager may hold some credit.
            for (int look = 0; look < LOOKS_AT_CREDIT; look++) {
                Thread.sleep(Duration.ofMillis(30));
                for (Switch each : testbed.switches()) {
                    balance.learnSwitch(each.name(), each.ports());
                }
            }
            for (Member worker : testbed.workers()) {
                balance.learn(worker.name(), books(worker).orElseThrow().creditCells());
            }
        } catch (Vigil.Ended | InterruptedException ended) {
            String why =
                    tally.findings().stream()
                            .map(finding -> finding.violation().detail())
                            .findFirst()
                            .orElse("interrupted");
            tally.clearFindings();
            throw new IOException("the soak did not start: " + why, ended);
        }
        return this;
    }

    Outcome run() throws InterruptedException {
        var chaos = new Chaos(testbed, settings.seed());
        try {
            do {
                round(settings.isChaos() ? chaos.next() : Chaos.Strike.NONE);
            } while (tally.nowNs() < settings.durationNs());
        } catch (Vigil.Ended _) {
            // The tally has the reason.
        } catch (IOException failure) {
            blame(failure);
        }
        vitals.violations().forEach(tally::add);
        return new Outcome(
                settings, tally, vitals, tally.nowNs(), isInterrupted.getAsBoolean(), logs());
    }

    private void round(Chaos.Strike strike) throws IOException, InterruptedException, Vigil.Ended {
        int round = tally.beginRound();
        testbed.load(round, settings.isRtpOnly() || strike.mangles());
        ip.load(testbed.switches(), strike.mangles());
        vigil.until(
                Math.min(tally.nowNs() + settings.calmNs(), settings.durationNs()),
                this::forbidFailures);
        vigil.await(
                () -> {
                    forbidFailures();
                    return untried(round);
                });
        vigil.await(ip::untried);
        vitals.add("hosts", Gauge.P99, tally.nowNs(), 0, tally.roundP99Ns());
        boolean strikes = !strike.faults().isEmpty() && tally.nowNs() < settings.durationNs();
        long outageNs = strikes ? inject(strike) : 0;
        rest(round);
        Fault.Harm harm = strikes ? strike.harm() : Fault.Harm.NONE;
        tally.judgeFailures(failure -> harm.explains(failure, outageNs, settings.peerTimeout()));
        vigil.check();
        if (harm == Fault.Harm.NONE) {
            vigil.await(() -> ip.losses(testbed.switches()));
        }
        if (harm.endsChannels(outageNs, settings.peerTimeout())) {
            vigil.retry(MOST_RECONNECTS, this::reconnect);
        }
    }

    /**
     * A host that gave up on a channel could not say so while it was cut off, so its peer finds out
     * by using the channel. That happens here, and no longer counts as an excuse afterwards.
     */
    private List<Violation> reconnect(int attempt)
            throws IOException, InterruptedException, Vigil.Ended {
        int round = tally.beginRound();
        testbed.load(round, true);
        vigil.await(() -> workersWhere(standing -> standing.round() == round ? "" : NOT_BEGUN));
        long endNs = tally.nowNs() + attempt * SECOND_NS;
        vigil.await(() -> tally.nowNs() < endNs ? untried(round) : List.of());
        rest(round);
        // A layer has failures of its own for a message that an ended channel lost.
        tally.judgeFailures(
                failure -> failure.isOfLayer() || ENDED_CHANNEL.contains(failure.syndrome()));
        vigil.check();
        return untried(round);
    }

    private List<Violation> untried(int round) {
        return workersWhere(
                standing -> {
                    if (standing.round() != round) {
                        return NOT_BEGUN;
                    }
                    return standing.untried().isEmpty()
                            ? ""
                            : "has had no success with " + standing.untried();
                });
    }

    private void forbidFailures() {
        tally.judgeFailures(_ -> false);
    }

    /** Returns the time until the fabric was whole again. */
    private long inject(Chaos.Strike strike) throws IOException, InterruptedException, Vigil.Ended {
        long startNs = tally.nowNs();
        for (Fault fault : strike.faults()) {
            tally.add(
                    new Tally.Injection(
                            tally.nowNs(), strike.lengthNs(), fault.kind(), fault.detail()));
            fault.begin().run();
        }
        vigil.until(
                tally.nowNs() + strike.lengthNs(),
                () -> {
                    for (Fault fault : strike.faults()) {
                        fault.meanwhile().run();
                    }
                });
        for (Fault fault : strike.faults().reversed()) {
            fault.end().run();
        }
        vigil.await(this::unreadiness);
        long outageNs = tally.nowNs() - startNs;
        vigil.until(tally.nowNs() + SECOND_NS, Fault.Action.NONE);
        return outageNs;
    }

    private void rest(int round) throws IOException, InterruptedException, Vigil.Ended {
        ip.halt();
        for (Member worker : testbed.workers()) {
            worker.tell(new Order.Halt());
        }
        vigil.await(() -> workersWhere(standing -> unrest(standing, round)));
        vigil.await(this::imbalance);
        for (Member member : testbed.members()) {
            member.askForHeap();
        }
        vigil.await(
                () ->
                        testbed.members().stream()
                                .filter(member -> member.heap().isEmpty())
                                .map(
                                        member ->
                                                Check.PROGRESS.violated(
                                                        "%s does not answer", member.name()))
                                .toList());
        vitals.sample(testbed, tally.nowNs());
    }

    /** A worker that was restarted in this round has had none. */
    private static String unrest(News.Standing standing, int round) {
        if (standing.books() != null && (standing.round() == round || standing.round() == 0)) {
            return "";
        }
        return standing.oldest().isEmpty()
                ? "has not ended round " + round
                : "still waits for " + standing.oldest();
    }

    private List<Violation> imbalance() throws IOException {
        List<Books> books =
                testbed.workers().stream().map(worker -> books(worker).orElseThrow()).toList();
        List<Violation> found =
                new ArrayList<>(
                        balance.ofHosts(
                                books, testbed.workers().stream().map(Member::life).toList()));
        for (Switch each : testbed.switches()) {
            List<PortStatus> ports = each.ports();
            found.addAll(balance.ofSwitch(each.name(), ports));
            ports.stream()
                    .filter(port -> port.rxFrames() + port.txFrames() > 0)
                    .forEach(port -> tally.add(port.type()));
        }
        return found;
    }

    private List<Violation> unreadiness() {
        return testbed.unreadiness().map(why -> Check.PROGRESS.violated("%s", why)).stream()
                .toList();
    }

    private List<Violation> unlinked() {
        return workersWhere(
                standing ->
                        standing.books() == null || standing.books().creditCells().isEmpty()
                                ? "has no link to a switch"
                                : "");
    }

    /** The complaint is empty for a worker that is as it should be. */
    private List<Violation> workersWhere(Function<News.Standing, String> complaint) {
        List<Violation> found = new ArrayList<>();
        for (Member worker : testbed.workers()) {
            String text = complaint.apply(worker.standing().orElseThrow());
            if (!text.isEmpty()) {
                found.add(Check.PROGRESS.violated("%s %s", worker.name(), text));
            }
        }
        return found;
    }

    private static Optional<Books> books(Member worker) {
        return worker.standing().map(News.Standing::books);
    }

    /** A command that fails is mostly the symptom of a process's end. */
    private void blame(IOException failure) throws InterruptedException {
        try {
            Thread.sleep(Duration.ofMillis(200));
            vigil.check();
            tally.add(Check.PROGRESS.violated("%s", failure.getMessage()));
        } catch (Vigil.Ended _) {
            // The cause is known.
        }
    }

    private Map<String, List<String>> logs() {
        Map<String, List<String>> logs = new LinkedHashMap<>();
        for (Member member : tally.findings().isEmpty() ? List.<Member>of() : testbed.members()) {
            try {
                logs.put(member.name(), member.lastWords());
            } catch (IOException gone) {
                logs.put(member.name(), List.of("cannot read the log: " + gone.getMessage()));
            }
        }
        return logs;
    }
}
