package io.ubswitch.config;

import static io.ubswitch.config.ConfigReaderTest.CLEAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrongConfigTest {
    private static List<Fault> faultsOf(String text) {
        return assertThrows(ConfigException.class, () -> ConfigReader.parse(text, "f")).faults();
    }

    @Test
    void stagesNeedTheirCpusInPairs() {
        assertThat(faultsOf("name: sw1\ncpus: 1-3\nlayout: Stages").toString())
                .contains("even number of cpus, and there are 3");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    name: sw1 | nmae: sw1 | 1 | 'nmae' | did you mean 'name'?
                    name: sw1 | spin: true | 1 | 'name' is missing | 'name: sw1'
                    name: sw1 | name: [a] | 1 | a list | a single value
                    0x000100 | 0x1000000 | 2 | '0x1000000' | at most 0xffffff
                    0x000100 | 000100 | 2 | '000100' | put 0x before it
                    0x000100 | 0 | 2 | '0' | 0x000001 to 0xffffff
                    run-dir: /run/x | cna: 7 | 3 | repeated from line 2 | remove one
                    :9479 | :70000 | 5 | '127.0.0.1:70000' | 1 to 65535
                    [1, 2] | [1, x] | 6 | 'x' | 0 to 4095
                    [1, 2] | [1, 2 | 6 | 'cpus: [1, 2' | brackets are closed
                    cpus: [1, 2] | layout: rings | 6 | 'rings' | shards or stages
                    500ms | 500 | 7 | '500' | 500ms or 3s, or off
                    500ms | 2h | 7 | '2h' | 1ms to 1h
                    type: raw | type: tcp | 10 | 'tcp' | udp, aeron, raw, tun or uboe
                    127.0.0.1:9000 | 127.0.0.256:9000 | 11 | '127.0.0.256:9000' | 0 to 255
                    127.0.0.1:9001 | 127.0.0.1:9000 | 12 | own address | the other end
                    127.0.0.1:9001 | 0.0.0.0:9001 | 12 | wildcard | the other end
                    127.0.0.1:9001 | [::1]:9001 | 12 | '[::1]:9001' | both IPv4 or both IPv6
                    [1, 7] | [0] | 13 | '0' | 1 to 16777215
                    npi: [1, 7] | npi: | 13 | has no value | remove the key
                    npi: [1, 7] | lanes: 2 | 13 | type raw has no such setting | 'type: udp'
                    npi: [1, 7] | weights: {16: 1} | 13 | '16' | 0 to 15
                    [1, 7] | [7/lo] | 13 | '7/lo' | 7/high or 7/low
                    npi: [1, 7] | npi-in: [1, 2] | 13 | a list | a single value
                    npi: [1, 7] | dscp-to-vl: {64: 1} | 13 | '64' | 0 to 63
                    npi: [1, 7] | sl-to-vl: {1: 1, 0x1: 2} | 13 | '0x1' is repeated | remove one
                    npi: [1, 7] | vl-map: 3 | 13 | '3' | {0: 1, 1: 4}
                    npi: [1, 7] | faults: {loss: 0.5} | 13 | '0.5' | with the % sign
                    npi: [1, 7] | faults: {loss: 100.1%} | 13 | '100.1%' | 0.0001% to 100%
                    npi: [1, 7] | faults: {loss: 0.00001%} | 13 | '0.00001%' | 0.0001% to 100%
                    npi: [1, 7] | faults: {delay: 11s} | 13 | '11s' | to 10s
                    npi: [1, 7] | faults: {los: 1%} | 13 | 'los' | did you mean 'loss'?
                    npi: [1, 7] | faults: {layer: datagram} | 13 | has none | use frame
                    cost: 1 | weight: 0 | 21 | '0' | 1 to 1000
                    100mbit | fast | 14 | 'fast' | as in 100mbit
                    "[::1]:9002" | 0.0.0.0:9000 | 16 | on line 11 | its own address
                    to: 0x000202 | to: 0x000202/16 | 19 | '0x000202/16' | write 0x000200/16
                    to: 0x000202 | to: 10.0.0.0/33 | 19 | '10.0.0.0/33' | 0 to 32
                    to: 0x000202 | to: nowhere | 19 | 'nowhere' | use a CNA
                    cost: 1 | cost: -1 | 21 | '-1' | 0 to 65535
                    via: [a] | via: [spine] | 23 | 'spine' | the ports are a, 2
                    via: [a] | via: [] | 23 | names no port | at least one
                    """)
    void namesTheLineTheValueAndTheFix(
            String right, String wrong, int line, String value, String fix) {
        assertThat(faultsOf(CLEAN.replace(right, wrong)))
                .singleElement()
                .satisfies(
                        fault ->
                                assertThat(fault.describe("f"))
                                        .startsWith("f:" + line + ": ")
                                        .contains(value, fix));
    }

    @Test
    void reportsEachKindOfCommonMistakeInOneRun() {
        String text =
                CLEAN.replace("0x000100", "0x1000000")
                        .replace("state-dir", "run-dir")
                        .replace("metrics", "metric")
                        .replace("    rate", "\trate")
                        .replace("[::1]:9002", "127.0.0.1:9000")
                        .replace("via: [a]", "via: spine");

        assertThat(faultsOf(text))
                .extracting(fault -> fault.describe("f").split(";", 2)[0])
                .containsExactly(
                        "f:2: cna: '0x1000000' is not a CNA",
                        "f:4: the key 'run-dir' is repeated from line 3",
                        "f:5: unknown key 'metric'",
                        "f:14: a tab indents this line, which YAML forbids",
                        "f:16: listen: '127.0.0.1:9000' is taken by 127.0.0.1:9000 on line 11",
                        "f:23: via: 'spine' is not a port");
    }

    @Test
    void aPortLeadsToADestinationAtOneCostOnly() {
        assertThat(faultsOf(CLEAN + "  - {to: default, via: a, cost: 2}\n"))
                .containsExactly(
                        new Fault(
                                24,
                                "via: 'a' already leads to default at cost 1; list it once only"));
    }

    @Test
    void refusesAnAliasBombAndDeepNesting() {
        var bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 60; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }

        assertThat(faultsOf(bomb.toString()).getFirst().message()).contains("use fewer aliases");
        assertThat(faultsOf("name: " + "[".repeat(100_000)).getFirst().message())
                .contains("20 deep");
    }

    @Test
    void namesAFileThatIsMissingOrEmpty(@TempDir Path directory) {
        Path missing = directory.resolve("missing.yaml");

        assertThatThrownBy(() -> ConfigReader.read(missing))
                .hasMessage(missing + ": cannot read the config file: no such file or directory");
        assertThat(faultsOf("").getFirst().message()).contains("at least 'name: sw1'");
    }

    @Test
    void aMangledFileIsReadOrRefusedButNeverCrashesTheReader() {
        var random = new Random(1);
        String alphabet = ":-[]{},&*!|>'\"%@`#?\\/.~<\t\n\0 0x9é\uD83D";
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            var text = new StringBuilder(CLEAN);
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                char typo = alphabet.charAt(random.nextInt(alphabet.length()));
                text.replace(at, at + random.nextInt(3), String.valueOf(typo));
            }
            try {
                SwitchConfig config = ConfigReader.parse(text.toString(), "f");
                assertThat(ConfigReader.parse(ConfigWriter.toYaml(config), "written"))
                        .isEqualTo(config);
            } catch (ConfigException e) {
                assertThat(e).hasMessageStartingWith("f:");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 4999);
    }

    @Test
    void refusesADelayThatWouldKeepTheLinkDown() throws ConfigException {
        String text =
                """
                name: sw1
                ports:
                  - name: a
                    listen: 9000
                    peer: 9001
                    faults: {layer: datagram, delay: 4s}
                """;

        assertThat(faultsOf(text))
                .singleElement()
                .returns(6, Fault::line)
                .extracting(Fault::message)
                .asString()
                .contains("delay of 4s", "link-timeout of 3s");
        assertThat(ConfigReader.parse(text + "    link-timeout: 5s", "f").ports()).hasSize(1);
    }
}
