package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.inspect.InspectionServer;
import io.ubswitch.endpoint.inspect.Report;
import io.ubswitch.endpoint.inspect.Survey;
import io.ubswitch.endpoint.inspect.Wiring;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reports on a context from any thread. It runs no cycle, so it changes nothing that it shows. */
final class Inspector implements InspectionServer.Source {
    /** A program's own code, such as its congestion control, can hold the lock for good. */
    private static final long LOCK_PATIENCE_NS = 2_000_000_000;

    private static final long NEGLECT_NS = 1_000_000_000;

    private final int cna;
    private final Driver driver;
    private final List<Wiring> wirings;
    private volatile @Nullable InspectionServer server;

    Inspector(int cna, Driver driver, List<Wiring> wirings) {
        this.cna = cna;
        this.driver = driver;
        this.wirings = wirings;
    }

    /** Answers on a socket in this directory, until it is closed. */
    void serveIn(Path directory) throws IOException {
        server = InspectionServer.start(directory, Checks.cnaText(cna), this);
    }

    void close() {
        InspectionServer started = server;
        if (started != null) {
            started.close();
        }
    }

    /** The caller holds the driver. */
    long count(Counter counter) {
        Engine engine = driver.engine();
        Tally tally = engine.tally();
        return switch (counter) {
            case FRAMES_SENT -> tally.framesSent;
            case FRAMES_RECEIVED -> tally.framesReceived;
            case RETRANSMITS -> tally.retransmits;
            case LINK_RETRANSMITS ->
                    IntStream.range(0, engine.portCount())
                            .mapToObj(port -> engine.link(port).counters())
                            .mapToLong(counters -> counters.get(LinkCounter.RETRANSMITS))
                            .sum();
            case RNR_RETRIES -> tally.sliceRetries;
            case CONGESTION_NOTIFICATIONS -> tally.notifications;
            case ICRC_ERRORS -> tally.of(Syndrome.ICRC_MISMATCH);
            case DROPPED_FRAMES -> tally.of(Behaviour.DROP);
            case REFUSED_REQUESTS -> tally.of(Behaviour.REFUSE);
            case SOCKET_DROPS -> driver.socketDrops();
        };
    }

    @Override
    public Object report(boolean hasDetails) {
        try (var hold = driver.tryHold(LOCK_PATIENCE_NS)) {
            if (hold == null) {
                return InspectionServer.refusal(
                        "a thread of the program has been inside one call of the context for 2 s");
            }
            return driver.isOpen()
                    ? survey(hasDetails)
                    : InspectionServer.refusal("the context is closing, or stopped on a fault");
        }
    }

    private Report survey(boolean hasDetails) {
        Map<String, Long> counters = new LinkedHashMap<>();
        for (Counter counter : Counter.values()) {
            counters.put(Survey.label(counter), count(counter));
        }
        var survey = new Survey(driver.engine());
        long nowNs = driver.nowNs();
        long lastPollAgoNs = nowNs - driver.lastReceiveNs();
        return new Report(
                Report.FORMAT,
                Checks.cnaText(cna),
                ProcessHandle.current().pid(),
                driver.hasAgent() ? "agent" : "caller",
                driver.hasRunner() || lastPollAgoNs < NEGLECT_NS,
                lastPollAgoNs,
                nowNs,
                counters,
                survey.totals(),
                survey.ports(wirings),
                survey.syndromes(nowNs),
                hasDetails ? survey.details() : null);
    }
}
