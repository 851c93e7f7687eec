package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricKeysTest {
    private static final String FULL =
            """
            name: sw
            guid: 0xFFFE0000-03000000-00000000-0000002A
            fabric-manager:
              routing: Up/Down
              sweep: 500ms
              admit: listed
              ipv4-network: 11.0.0.0/8
              ipv6-network: fd01::/104
              nodes:
                - name: spine 0
                - {guid: fffe0001010000000000000000000042, cna: 513, upi: 7}
                - cna: 0x202
            """;

    @Test
    void everyKeyIsReadAndWrittenBack() throws ConfigException {
        SwitchConfig config = ConfigReader.parse(FULL, "f");
        ManagerConfig manager = config.fabric().manager().orElseThrow();
        assertThat(config.fabric().guid()).contains("fffe000003000000000000000000002a");
        assertThat(manager.engine()).isEqualTo("up-down");
        assertThat(manager.sweep()).hasMillis(500);
        assertThat(manager.admitsAll()).isFalse();
        assertThat(manager.ipv6Network()).hasToString("fd01::/104");
        assertThat(manager.nodes().get(1))
                .isEqualTo(
                        new ManagerConfig.Node(
                                Optional.empty(),
                                Optional.of("fffe0001010000000000000000000042"),
                                OptionalInt.of(0x201),
                                7));
        assertThat(ConfigReader.parse(ConfigWriter.toYaml(config), "f")).isEqualTo(config);
        assertThat(Sections.read(Sections.of(config), config)).isEqualTo(config);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "on, true", "{}, true", "'', true", "false, false", "off, false"})
    void aWordTurnsTheManagerOnOrOff(String value, boolean isOn) throws ConfigException {
        SwitchConfig config = ConfigReader.parse("name: sw\nfabric-manager: " + value, "f");
        assertThat(config.fabric().manager())
                .isEqualTo(Optional.of(ManagerConfig.DEFAULT).filter(_ -> isOn));
        assertThat(ConfigReader.parse(ConfigWriter.toYaml(config), "f")).isEqualTo(config);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    -03000000-   | -01000000-    | f:2: guid:
                    Up/Down      | shortest      | f:4: routing:
                    500ms        | 1ms           | f:5: sweep:
                    11.0.0.0/8   | 11.0.0.0/16   | f:7: ipv4-network:
                    0042,        | 42,           | f:11: guid:
                    upi: 7       | upi: 32767    | f:11: upi:
                    cna: 0x202   | cna: 0x201    | f:12: cna: '0x201' is taken on line 11
                    cna: 0x202   | upi: 3        | f:12: 'name' is missing
                    """)
    void aMistakeIsReportedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> ConfigReader.parse(FULL.replace(right, wrong), "f"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "minhop, min-hop",
        "updn, up-down",
        "ftree, fat-tree",
        "DOR, dimension-order",
        "lash, layered"
    })
    void anEngineMayHaveOpenSmsName(String name, String label) {
        assertThat(FabricKeys.engine(name)).isEqualTo(label);
    }
}
