package io.ubswitch.lab.sim.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.lab.sim.ReusedMemory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TrialTest {
    private static final long FIRST_SEED = Long.getLong("ubswitch.seed", 1);
    private static final long SEEDS = Long.getLong("ubswitch.trials", 300);

    private final ReusedMemory memory = new ReusedMemory();

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyPairingKeepsItsPromises() {
        Set<String> succeeded = new TreeSet<>();
        Set<Object> chosen = new HashSet<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            var trial = new Trial(seed, memory);
            trial.run();
            for (Op op : trial.ops()) {
                if (op.hasSucceeded() && !op.isAfterHealing) {
                    Profile profile = op.service().profile();
                    succeeded.add(Pairings.nameOf(op.service(), op.opcode));
                    chosen.addAll(List.of(profile.format(), profile.routing()));
                    if (op.isOverRtp()) {
                        chosen.addAll(List.of(profile.retransmission(), profile.signal()));
                    }
                }
            }
        }

        assertThat(succeeded).containsExactlyInAnyOrderElementsOf(LegalPairings.names());
        assertThat(chosen)
                .contains((Object[]) HeaderFormat.values())
                .contains((Object[]) Routing.values())
                .contains((Object[]) Retransmission.values())
                .contains((Object[]) Signal.values());
    }

    @Test
    void replaysExactly() {
        var first = new Trial(FIRST_SEED, memory);
        try {
            first.run();
        } finally {
            if (System.getProperty("ubswitch.seed") != null) {
                first.journal().forEach(System.out::println);
            }
        }
        var other = new Trial(FIRST_SEED + 1, memory);
        other.run();
        var again = new Trial(FIRST_SEED, memory);
        again.run();

        assertThat(again.journal()).isEqualTo(first.journal());
        assertThat(again.fingerprint())
                .isEqualTo(first.fingerprint())
                .isNotEqualTo(other.fingerprint());
    }
}
