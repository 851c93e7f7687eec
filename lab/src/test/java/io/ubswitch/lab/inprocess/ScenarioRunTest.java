package io.ubswitch.lab.inprocess;

import static io.ubswitch.lab.inprocess.Labs.bytesSent;
import static io.ubswitch.lab.inprocess.Labs.finishNs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.lab.read.ScenarioFolder;
import io.ubswitch.lab.run.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioRunTest {
    private static final String CHANNELS =
            "nodeId1,portId1,tpn1,nodeId2,portId2,tpn2,priority,metric\n";
    private static final String RULES =
            "ruleId,enabled,taskId,nodeId,portId,direction,packetType,psn,lastPacket,dropCount,delayNs,delayCount,comment\n";

    @TempDir Path folder;
    private ScenarioFolder scenario;

    @BeforeEach
    void writeFiles() throws IOException {
        scenario =
                new ScenarioFolder(folder)
                        .with("transport_channel.csv", CHANNELS + "0,1,0,1,1,0,6,2\n");
    }

    @Test
    void theSharedScenariosComplete() throws IOException {
        Path shared = Path.of(System.getProperty("ubswitch.shared", ""), "scenarios");
        assumeTrue(Files.isDirectory(shared), "ubswitch.shared names no folder with scenarios");
        try (Stream<Path> entries = Files.list(shared)) {
            List<Path> folders = entries.filter(Files::isDirectory).toList();
            assertThat(folders).isNotEmpty();
            for (Path each : folders) {
                Labs.requireSuccess(Labs.run(Plans.read(each.toString(), Overrides.NONE)));
            }
        }
    }

    @Test
    void aTaskLeavesByThePortsOfItsCheapestChannels() throws IOException {
        scenario.with(
                "transport_channel.csv",
                CHANNELS + "0,0,1,1,0,1,6,3\n1,1,0,0,1,0,6,2\n0,0,2,1,0,2,7,1\n");

        Result result = run();

        assertThat(bytesSent(result, "0", "2")).isZero();
        assertThat(bytesSent(result, "0", "3")).isGreaterThan(262_144);
    }

    @Test
    void routesAndChannelsMayBeMissing() throws IOException {
        Files.delete(folder.resolve("routing_table.csv"));
        Files.delete(folder.resolve("transport_channel.csv"));
        scenario.withAttributes("UbApp::EnableMultiPath true");

        Result result = run();

        assertThat(bytesSent(result, "0", "2"))
                .isCloseTo(bytesSent(result, "0", "3"), withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    5,0,10,0,0,0,0      | 6 | 8
                    5,3,0,0,0 0 0,4 6,0 | 3 | 3
                    5,5,0,0,0,0,10      | 1 | 20
                    """)
    void aTasksPacketsAreLost(String row, long fewest, long most) throws IOException {
        scenario.with("fault.csv", "heading\n" + row)
                .withAttributes(
                        "UB_FAULT_ENABLE true", "UbTransportChannel::RetransmissionMode SELECTIVE");

        assertThat(run().totals().drops().get("injected")).isBetween(fewest, most);
    }

    @Test
    void aDelayStrikesOnlyItsOwnTask() throws IOException {
        scenario.withTasks(
                "5,0,1,4096,URMA_WRITE,6,,1,\n"
                        + "6,0,1,4096,URMA_WRITE,6,20us,1,\n"
                        + "7,0,1,512,MEM_LOAD,6,,1,\n");
        Result clean = run();
        scenario.with("fault.csv", "heading\n5,1,0,7000,0,0,0")
                .withAttributes("UB_FAULT_ENABLE true");

        Result result = run();

        assertThat(finishNs(result, 0) - finishNs(clean, 0)).isBetween(6_900L, 7_100L);
        assertThat(finishNs(result, 1)).isEqualTo(finishNs(clean, 1));
        assertThat(finishNs(result, 2)).isLessThan(2000);
    }

    @Test
    void aPortIsSlowedOneWay() throws IOException {
        scenario.withAttributes("UB_FAULT_ENABLE true");

        assertThat(scenarioWithFault("5,2,0,0,3 2 10000,0,0").durationNs())
                .isBetween(210_000L, 220_000L);
        assertThat(scenarioWithFault("5,4,0,0,3 0 10000,0,0").durationNs())
                .isBetween(21_000L, 23_000L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    1,true,5,0,1,forward,DATA,3,any,2,0,0,twice         | 2 | 2
                    1,false,5,0,1,forward,DATA,3,any,2,0,0,off          | 0 | 0
                    1,true,5,0,0,forward,DATA,3,any,2,0,0,another port  | 0 | 0
                    1,true,*,3,2,,DATA,15,true,1,the end of a slice     | 1 | 1
                    1,true,*,3,2,,DATA,14,true,1,"not its end, 5"       | 0 | 0
                    1,true,any,3,*,forward,DATA,0,,0,5000,1,overtaken   | 0 | 1
                    1,true,5,1,1,reverse,TPACK,any,any,1,0,0,           | 1 | 0
                    """)
    void aRuleAimsAtSinglePackets(String rule, long lost, long resent) throws IOException {
        scenario.with("retrans_fault.csv", RULES + rule)
                .withAttributes("UbTransportChannel::RetransmissionMode SELECTIVE");

        Result.Totals totals = run().totals();

        assertThat(totals.drops().getOrDefault("injected", 0L)).isEqualTo(lost);
        assertThat(totals.retransmits()).isEqualTo(resent);
    }

    private Result scenarioWithFault(String row) throws IOException {
        scenario.with("fault.csv", "heading\n" + row);
        return run();
    }

    private Result run() throws IOException {
        return Labs.requireSuccess(Labs.run(scenario.read()));
    }
}
