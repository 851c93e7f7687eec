package io.ubswitch.endpoint.loadstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.ubswitch.endpoint.loadstore.Simulation.Flaw;
import java.util.stream.LongStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dubswitch.ownership.seeds=N} makes the search longer. */
class OwnershipCheckerTest {
    private static final int SEEDS = Integer.getInteger("ubswitch.ownership.seeds", 60);

    @Test
    void underFaultsWriteIsAloneAndNoAcknowledgedUpdateIsLost() {
        long accesses = 0;
        long brokenLeases = 0;
        long fencedWritebacks = 0;
        for (long seed = 1; seed <= SEEDS; seed++) {
            var simulation = new Simulation(seed, Flaw.NONE);
            assertThatCode(simulation::run).as("seed %d", seed).doesNotThrowAnyException();
            accesses += simulation.accesses;
            brokenLeases += simulation.broken.size();
            fencedWritebacks += simulation.fencedWritebacks;
        }
        assertThat(accesses).isGreaterThan(1000L * SEEDS);
        assertThat(brokenLeases).isGreaterThan(SEEDS);
        assertThat(fencedWritebacks).isGreaterThan(SEEDS / 10);
    }

    @ParameterizedTest
    @CsvSource({
        "SLOW_CLOCKS, Write is not alone",
        "RECALLS_ANSWERED_BY_THE_NETWORK, Write is not alone",
        "NO_GRACE, Write is not alone",
        "NO_FENCE, an acknowledged update is lost",
        "WRITEBACKS_ACKNOWLEDGED_EARLY, an acknowledged update is lost"
    })
    void theCheckerNoticesAFlaw(Flaw flaw, String complaint) {
        assertThat(
                        LongStream.rangeClosed(1, 60)
                                .mapToObj(
                                        seed ->
                                                Assertions.catchThrowable(
                                                        new Simulation(seed, flaw)::run))
                                .anyMatch(
                                        found ->
                                                found != null
                                                        && found.getMessage()
                                                                .startsWith(complaint)))
                .isTrue();
    }
}
