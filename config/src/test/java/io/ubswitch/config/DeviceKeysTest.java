package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceKeysTest {
    private static final String CLEAN =
            """
            name: sw1
            ports:
              - {name: gateway, type: uboe, device: uboe0}
              - name: host
                type: tun
                device: ub0
                addresses: [10.1.0.1/16, "FD00:0::1/64"]
                mtu: 9000
            """;

    @Test
    void readsADeviceAndWritesItBack() throws Exception {
        SwitchConfig config = ConfigReader.parse(CLEAN, "f");

        var addresses =
                List.of(new DeviceAddress("10.1.0.1", 16), new DeviceAddress("fd00::1", 64));
        assertThat(config.ports())
                .map(PortConfig::medium)
                .containsExactly(
                        new Medium.Device("uboe0", List.of(), OptionalInt.empty()),
                        new Medium.Device("ub0", addresses, OptionalInt.of(9000)));
        assertThat(ConfigReader.parse(ConfigWriter.toYaml(config), "f")).isEqualTo(config);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    rate: off       | 1     | [1]
                    npi: [7]        | 7     | [7]
                    npi: [8/low, 7] | 8/low | [8/low, 7]
                    npi-in: 9/low   | 9/low | [9/low]
                    npi: []         | 1     | []
                    """)
    void theStampAndTheFilterFollowFromEachOther(String key, String stamp, String held)
            throws Exception {
        PolicyConfig policy =
                ConfigReader.parse(CLEAN.replace("mtu: 9000", key), "f").ports().get(1).policy();

        assertThat(policy.stamp().written()).hasToString(stamp);
        assertThat(policy.atEdge().npi().orElseThrow().stream().map(Npi::written).toList())
                .hasToString(held);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    device: ub0 | rate: off | 4 | 'device' is missing | 'device: ub0'
                    ub0 | uboe0 | 6 | taken on line 3 | its own device
                    ub0 | sixteen-letters0 | 6 | 'sixteen-letters0' | up to 15
                    ub0 | ub%d | 6 | 'ub%d' | as in ub0
                    10.1.0.1/16 | 10.1.0.1 | 7 | no prefix length | 10.1.0.1/24
                    10.1.0.1/16 | 10.1.0.1/33 | 7 | '10.1.0.1/33' | 1 to 32
                    10.1.0.1/16 | host/16 | 7 | 'host/16' | fd00::1/64
                    9000 | 10137 | 8 | '10137' | to 10136
                    9000 | 1279 | 8 | '1279' | from 1280
                    mtu: 9000 | listen: 4792 | 8 | type tun has no such setting | remove the key
                    """)
    void namesTheLineTheValueAndTheFix(
            String right, String wrong, int line, String value, String fix) {
        String text = CLEAN.replace(right, wrong);

        assertThat(
                        assertThrows(ConfigException.class, () -> ConfigReader.parse(text, "f"))
                                .faults())
                .singleElement()
                .satisfies(
                        fault ->
                                assertThat(fault.describe("f"))
                                        .startsWith("f:" + line + ": ")
                                        .contains(value, fix));
    }
}
