package io.ubswitch.perf.compare;

import io.ubswitch.perf.cli.WarmUp;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Measures one row in this process. */
final class Trial implements AutoCloseable {
    private final Row row;
    private final Cpus cpus;
    private final Map<Entrant, Contender> contenders = new EnumMap<>(Entrant.class);
    private final Map<Entrant, String> versions = new EnumMap<>(Entrant.class);
    private final Map<Entrant, String> absences = new EnumMap<>(Entrant.class);
    private boolean hasFailed;

    Trial(Row row, Cpus cpus) {
        this.row = row;
        this.cpus = cpus;
    }

    /** A peer that is missing or does not start is left out. Without the product nothing runs. */
    RowResult run(WarmUp warmUp, Interleaving interleaving) throws IOException {
        List<Round> rounds = List.of();
        for (Map.Entry<Entrant, Contender.Starter> entry : row.starters().entrySet()) {
            if (!absences.containsKey(Entrant.UBSWITCH)) {
                enter(entry.getKey(), entry.getValue(), warmUp);
            }
        }
        if (!contenders.isEmpty()) {
            rounds = interleaving.run(contenders, CpuTicks.of(cpus));
        }
        return new RowResult(
                row,
                Machine.describe(cpus),
                interleaving.turnNs() / 1e9,
                versions,
                absences,
                hasFailed,
                rounds);
    }

    @Override
    public void close() throws IOException {
        for (Contender contender : contenders.values()) {
            contender.close();
        }
    }

    private void enter(Entrant entrant, Contender.Starter starter, WarmUp warmUp)
            throws IOException {
        try {
            Contender contender = starter.start(cpus);
            contenders.put(entrant, contender);
            contender.warmUp(warmUp);
            contender.rest();
            contender.version().ifPresent(version -> versions.put(entrant, version));
        } catch (Contender.UnavailableException missing) {
            absences.put(entrant, "skipped: " + missing.getMessage());
        } catch (IOException failure) {
            hasFailed = true;
            absences.put(entrant, "failed: " + failure.getMessage());
            Contender broken = contenders.remove(entrant);
            if (broken != null) {
                broken.close();
            }
        }
    }
}
