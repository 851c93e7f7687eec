package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.Opcode;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/** Holds each request from its posting to its one completion, and counts the results. */
final class Ledger {
    /** Whoever posts. */
    interface Owner {
        Service service();

        void onEnd(boolean isSuccess);
    }

    private record Entry(Owner owner, Kind kind, long bytes, long postedNs) {
        @Override
        public String toString() {
            return "%s of %d bytes, %s".formatted(kind.label(), bytes, owner);
        }
    }

    private static final int SMALL_BYTES = 1024;

    private final Consumer<Violation> violations;
    private final Map<Long, Entry> waiting = new LinkedHashMap<>();
    private final long[] successes = new long[Kind.values().length];
    private final Map<String, News.Failure> failures = new TreeMap<>();
    private final Map<String, Long> layerSuccesses = new HashMap<>();
    private Histogram latencyUs = new Histogram(2);
    private long verifiedBytes;
    private long lastId;

    Ledger(Consumer<Violation> violations) {
        this.violations = violations;
    }

    /** Returns the id to post with. */
    long open(Owner owner, Kind kind, long bytes) {
        waiting.put(++lastId, new Entry(owner, kind, bytes, System.nanoTime()));
        return lastId;
    }

    void close(long id, Opcode opcode, Syndrome syndrome, long bytes) {
        Entry entry = waiting.remove(id);
        if (entry == null) {
            String fault =
                    id > 0 && id <= lastId ? "completed again" : "completed, but was never posted";
            report(Check.COMPLETIONS.violated("%s %d %s", opcode, id, fault));
            return;
        }
        boolean isSuccess = syndrome == Syndrome.NONE;
        boolean isRtp = entry.owner.service().isRtp();
        if (opcode != entry.kind.opcode() || (isSuccess && bytes != entry.bytes)) {
            report(
                    Check.COMPLETIONS.violated(
                            "%s completed as %s of %d bytes", entry, opcode, bytes));
        }
        if (isSuccess) {
            successes[entry.kind.ordinal()]++;
            if (isRtp && bytes <= SMALL_BYTES) {
                latencyUs.recordValue((System.nanoTime() - entry.postedNs) / 1000);
            }
        } else {
            failed(isRtp, syndrome, entry.toString());
        }
        entry.owner.onEnd(isSuccess);
    }

    void failed(boolean isRtp, Syndrome syndrome, String what) {
        failed(isRtp, syndrome.name(), what);
    }

    void failed(boolean isRtp, String cause, String what) {
        failures.merge(
                cause + isRtp,
                new News.Failure(isRtp, cause, 1, what),
                (first, _) ->
                        new News.Failure(
                                isRtp, first.syndrome(), first.count() + 1, first.example()));
    }

    /** For operations that are no requests of a Jetty. */
    void succeeded(String layer, long operations, long bytes) {
        layerSuccesses.merge(layer, operations, Long::sum);
        verified(bytes);
    }

    void verified(long bytes) {
        verifiedBytes += bytes;
    }

    void report(Violation violation) {
        violations.accept(violation);
    }

    /** Empty if no request waits. */
    String oldest() {
        return waiting.isEmpty() ? "" : waiting.values().iterator().next().toString();
    }

    /** What was done since the last call. */
    News.Done takeDone() {
        Map<String, Long> operations = new HashMap<>(layerSuccesses);
        for (Kind kind : Kind.values()) {
            operations.put(kind.label(), successes[kind.ordinal()]);
        }
        var done =
                new News.Done(operations, verifiedBytes, List.copyOf(failures.values()), latencyUs);
        Arrays.fill(successes, 0);
        layerSuccesses.clear();
        failures.clear();
        verifiedBytes = 0;
        latencyUs = new Histogram(2);
        return done;
    }
}
