package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ServiceDirectoriesTest {
    @Test
    void aUnitsDirectoriesAreTheDefaultsWhateverTheSwitchIsCalled() {
        var defaults = of("/run/ubswitch/leaf", "/var/lib/ubswitch/leaf").orElseThrow();

        assertThat(defaults.runDir("sw1")).isEqualTo(Path.of("/run/ubswitch/leaf"));
        assertThat(defaults.stateDir("sw1")).isEqualTo(Path.of("/var/lib/ubswitch/leaf"));
    }

    @Test
    void thoseOfAnotherUnitAreNot() {
        assertThat(of("/run/builder", "/var/lib/builder")).isEmpty();
        assertThat(of("/run/ubswitch/a", "/var/lib/ubswitch/b")).isEmpty();
        assertThat(of("/", "")).isEmpty();
        assertThat(DefaultDirectories.forService(Map.of())).isEmpty();
    }

    private static Optional<DefaultDirectories> of(String run, String state) {
        return DefaultDirectories.forService(
                Map.of("RUNTIME_DIRECTORY", run, "STATE_DIRECTORY", state));
    }
}
