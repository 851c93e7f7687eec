package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AeronKeysTest {
    private static final String FIRST_PORT = "name: sw\nports:\n  - {name: a, type: aeron}\n";

    @TempDir Path directory;

    @Test
    void theTypeAloneMeansTheFirstIpcStreamOfAnEmbeddedDriver() throws Exception {
        assertThat(read(FIRST_PORT).ports().getFirst().medium())
                .isEqualTo(
                        new Medium.Aeron(
                                AeronChannel.IPC, AeronChannel.IPC, 1, Optional.empty(), false));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            textBlock =
                    """
                    stream: 2, lanes: 4; aeron:ipc stream 2
                    driver: external, aeron-dir: media; aeron:ipc stream 1
                    listen: 9000, peer: 'aeron-2:9001'; aeron:udp?endpoint=aeron-2:9001 stream 1
                    listen: '[::1]:1', peer: 'aeron:udp?endpoint=[::1]:2|mtu=8k'; aeron:udp?endpoint=[::1]:2|mtu=8k stream 1
                    """)
    void aSecondPortIsReadAndWrittenBack(String keys, String remoteEnd) throws Exception {
        SwitchConfig config = withSecondPort(keys);

        assertThat(config.ports().getLast().medium().remoteEnd()).isEqualTo(remoteEnd);
        assertThat(read(ConfigWriter.toYaml(config))).isEqualTo(config);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '`',
            textBlock =
                    """
                    lanes: 2; stream: 1 of this channel is taken on line 3
                    peer: 'aeron:ipc?term-length=64k'; is taken on line 3
                    stream: 0; stream: '0'
                    listen: 'aeron:tcp'; is not a channel
                    listen: 'aeron:udp', peer: 9001; needs a host and a port
                    listen: 'aeron:udp?endpoint=h:0', peer: 9001; wrong port number
                    listen: 'aeron:ipc?endpoint=h:1'; has no endpoint
                    peer: 'aeron:ipc?mtu=8k|alias'; wrong parameter 'alias'
                    peer: 'aeron:ipc?mtu=8k|mtu=4k'; wrong parameter 'mtu=4k'
                    listen: 9000; so 'peer' must be one too
                    listen: 9000, peer: 9000; leads back to this port
                    stream: 2, driver: external; aeron-dir
                    stream: 2, mtu: 1500; type aeron has no such setting
                    """)
    void aMistakeIsNamedWithItsLine(String keys, String message) {
        assertThatThrownBy(() -> withSecondPort(keys))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("sw.yaml:4: ")
                .hasMessageContaining(message);
    }

    @Test
    void onlyAeronPortsMayShareAnAddress() throws Exception {
        String aeron = "- {name: a, type: aeron, listen: 9000, peer: 1}\n";
        String udp = "- {name: b, listen: 9000, peer: 1}\n";
        String other = "- {name: c, type: aeron, listen: 9000, peer: 1, stream: 2}\n";

        assertThat(read("name: sw\nports:\n" + aeron + other).ports()).hasSize(2);
        for (String ports : new String[] {aeron + udp, udp + aeron}) {
            assertThatThrownBy(() -> read("name: sw\nports:\n" + ports))
                    .hasMessageContaining(
                            "yaml:4: listen: '9000' is taken by 127.0.0.1:9000 on line 3");
        }
    }

    private SwitchConfig withSecondPort(String keys) throws IOException, ConfigException {
        return read(FIRST_PORT + "  - {name: b, type: aeron, " + keys + "}\n");
    }

    private SwitchConfig read(String yaml) throws IOException, ConfigException {
        return ConfigReader.read(Files.writeString(directory.resolve("sw.yaml"), yaml));
    }
}
