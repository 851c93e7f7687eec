package io.ubswitch.endpoint;

import io.ubswitch.endpoint.inspect.InspectionServer;
import io.ubswitch.endpoint.inspect.Report;
import io.ubswitch.endpoint.inspect.Survey;
import io.ubswitch.endpoint.inspect.Wiring;
import io.ubswitch.endpoint.internal.Checks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reports on a context from any thread. It runs no cycle, so it changes nothing that it shows. */
final class Inspector implements InspectionServer.Source {
    /** A program's own code, such as its congestion control, can hold the lock for good. */
    private static final long LOCK_PATIENCE_NS = 2_000_000_000;

    private static final long NEGLECT_NS = 1_000_000_000;

    private final Context context;
    private final List<Wiring> wirings;

    Inspector(Context context, List<Wiring> wirings) {
        this.context = context;
        this.wirings = wirings;
    }

    @Override
    public Object report(boolean hasDetails) {
        Driver driver = context.driver();
        try (var hold = driver.tryHold(LOCK_PATIENCE_NS)) {
            if (hold == null) {
                return InspectionServer.refusal(
                        "a thread of the program has been inside one call of the context for 2 s");
            }
            return driver.isOpen()
                    ? survey(driver, hasDetails)
                    : InspectionServer.refusal("the context is closing, or stopped on a fault");
        }
    }

    private Report survey(Driver driver, boolean hasDetails) {
        Map<String, Long> counters = new LinkedHashMap<>();
        for (Counter counter : Counter.values()) {
            counters.put(Survey.label(counter), context.count(counter));
        }
        var survey = new Survey(driver.engine());
        long nowNs = driver.nowNs();
        long lastPollAgoNs = nowNs - driver.lastReceiveNs();
        return new Report(
                Report.FORMAT,
                Checks.cnaText(context.cna()),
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
