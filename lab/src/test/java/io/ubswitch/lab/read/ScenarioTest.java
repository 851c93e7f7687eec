package io.ubswitch.lab.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Operation;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ScenarioTest {
    private static final String TASKS =
            "7,0,1,1500000,URMA_READ,6,+10ns,1,\n8,1,0,64,MEM_STORE,2,1.5us,2,1 9\n";

    @TempDir Path folder;
    private ScenarioFolder scenario;

    @BeforeEach
    void writeFiles() throws IOException {
        scenario = new ScenarioFolder(folder).withTasks(TASKS);
    }

    @Test
    void readsNodesLinksAndTasks() throws IOException {
        Plan plan =
                scenario.with(
                                "node.csv",
                                "id,type,ports\n"
                                        + "0..3,SWITCH,3\n"
                                        + "# The later row wins.\n"
                                        + "0..1,DEVICE,2,7ns,4")
                        .read();

        assertThat(plan.nodes())
                .containsExactly(
                        new Node("0", true, 7),
                        new Node("1", true, 7),
                        new Node("2", false, 0),
                        new Node("3", false, 0));
        assertThat(plan.cables().getLast())
                .isEqualTo(new Cable(new Port(1, 1), new Port(3, 2), 100_000_000_000L, 30));
        assertThat(plan.tasks())
                .containsExactly(
                        new Task(
                                7,
                                0,
                                1,
                                1_500_000,
                                Operation.READ,
                                6,
                                1,
                                new Task.Start(1, List.of(), 10)),
                        new Task(
                                8,
                                1,
                                0,
                                64,
                                Operation.STORE,
                                2,
                                1,
                                new Task.Start(2, List.of(1, 9), 1500)));
        assertThat(Routes.of(plan).choice(0, 1))
                .isEqualTo(Choice.of(new int[] {0, 1}, new int[] {2, 2}));
    }

    static Stream<UnaryOperator<String>> savings() {
        return Stream.of(
                text -> "\uFEFF" + text.replace("\n", "\r\n"),
                text -> text.replace("\n", "\r"),
                text -> text.replaceAll("[^,\n]+", "\"$0\""),
                text -> text.replace(',', ';').replace("1.5us", "1,5us"),
                text -> "sep=\t\n" + text.replace(',', '\t'),
                text -> text.replace("\n", ",,,\n") + ",,,,\n",
                text -> "Run,2025,12\n2025,draft\n" + text,
                text ->
                        "\"Fabric of\n2,3,4\"\n"
                                + text.replace("dataSize(Byte)", "\"dataSize\n(Byte)\"")
                                        .replace("1 9", "\"1\n9\""),
                text -> text.replaceFirst(".*", "id,kind (0,1,2,3)"),
                text -> text.replaceFirst(".*", "0,1,2,3"),
                text -> "2025 plan,,,\n\n" + text,
                text -> "\"Fabric; draft 2, final\";;\n;;\n" + text.replace(',', ';'),
                text -> text.replace("1500000", "\"1,500,000\""),
                text -> text.replace(",", " , ").toLowerCase(Locale.ROOT),
                text -> text.substring(text.indexOf('\n') + 1));
    }

    @ParameterizedTest
    @MethodSource("savings")
    void aSpreadsheetsFilesReadTheSame(UnaryOperator<String> saving) throws IOException {
        Plan clean = scenario.read();
        for (String file :
                List.of("node.csv", "topology.csv", "routing_table.csv", "traffic.csv")) {
            scenario.with(file, saving.apply(Files.readString(folder.resolve(file))));
        }

        assertThat(scenario.read()).isEqualTo(clean);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                            topology.csv      | 2,1,9,0,1Gbps,1ns          | 6: nodeId2: '9' is not a node of this lab
                            topology.csv      | 2,1,3,3,1Gbps,1ns          | 6: portId2: '3' is not a port of that node, which has 3
                            topology.csv      | 2,1,3,0,1Gbps,1ns          | 6: port 0 of node '3' has a link already
                            topology.csv      | 2,1,3,1,fast,1ns           | 6: bandwidth: 'fast' is not a rate
                            topology.csv      | 2,1,3,1,,1Gbps,1ns         | 6: bandwidth is missing; fill in column 5
                    topology.csv      | "#REF!,1,3,1,1Gbps,1ns"    | 6: nodeId1: '#REF!' is not allowed
                    routing_table.csv | 2,1,0,1 2,1                | 9: the row has 2 outPorts and 1 metrics
                            node.csv          | 4..99999,SWITCH,1          | 4: a lab has at most 32768 nodes
                            traffic.csv       | 9,0,1,1,URMA_WRITE,1,,9,2  | 3: the phases form a cycle, in which each waits for the next: 2 -> 9 -> 2
                            traffic.csv       | 9,0,1,1,URMA_WRITE,1,,4,4  | 4: the phases form a cycle, in which each waits for the next: 4 -> 4
                            traffic.csv       | 9,0,2,1,URMA_WRITE,1,,4,   | 4: destNode: '2' is a switch
                            traffic.csv       | 8,0,1,1,URMA_WRITE,1,,4,   | 4: the id 8 is that of an earlier task
                            traffic.csv       | 9,0,1,4.096,URMA_WRITE,1   | 4: dataSize: '4.096' could be thousands or a fraction
                            traffic.csv       | 9,0,1                      | 4: dataSize is missing; fill in column 4
                    """)
    void aMistakeIsReportedWithItsFileAndLine(String file, String row, String message)
            throws IOException {
        scenario.with(file, Files.readString(folder.resolve(file)) + row);

        assertThatThrownBy(scenario::read)
                .hasMessageStartingWith(folder.resolve(file) + ":" + message);
    }

    @Test
    void aFileIsFoundInAnyLetterCase() throws IOException {
        Files.move(folder.resolve("traffic.csv"), folder.resolve("Traffic.CSV"));

        assertThat(scenario.read().tasks()).hasSize(2);
    }

    @Test
    void aWrongDelayCountIsNotTakenForAComment() throws IOException {
        scenario.with("retrans_fault.csv", "heading\n1,true,7,0,0,,,,,0,5000,two,late\n");

        assertThatThrownBy(scenario::read).hasMessageContaining("csv:2: delayCount: 'two'");
    }

    @Test
    void aTableWithAWrongNameIsListed() throws IOException {
        Files.move(folder.resolve("routing_table.csv"), folder.resolve("routes.csv"));

        assertThat(scenario.read().ignored())
                .containsExactly("routes.csv (no table has this name)");
    }

    @Test
    void anUnknownChoiceIsListedAndTheDefaultHolds() throws IOException {
        Plan plan = scenario.withAttributes("UbSwitch::VlScheduler WFQ").read();

        assertThat(plan.settings().get(Settings.SCHEDULER)).isEqualTo(Settings.Scheduler.PRIORITY);
        assertThat(plan.ignored())
                .containsExactly("UbSwitch::VlScheduler ('WFQ' is not allowed; use DWRR or SP)");
    }

    @Test
    void aFirstRowThatIsWrongIsNotTakenForATitle() throws IOException {
        scenario.withTasks("x,0,1,1,URMA_WRITE,1,,4,\n");

        assertThatThrownBy(scenario::read).hasMessageContaining("traffic.csv:2: taskId: 'x'");
    }

    @Test
    void takesTheSettingsThatHaveMeaningAndListsTheRest() throws IOException {
        Plan plan =
                scenario.with("fault.csv", "heading\n7,5,0,0,0,0,50\n")
                        .withAttributes(
                                "UbSwitch::VlScheduler DWRR",
                                "UbDwrrAllocator::VlQuantums 6:4000,2:6000",
                                "UB_TRACE_ENABLE true",
                                "UbTransportChannel::EnableRetrans true",
                                "UbTransportChannel::RetransmissionMode SELECTIVE",
                                "UbTransportChannel::InitialRTO +900ns",
                                "UbTransportChannel::UsePacketSpray true",
                                "UbApp::UseShortestPaths false",
                                "UbRoutingProcess::RoutingAlgorithm ADAPTIVE",
                                "UB_CC_ENABLED true",
                                "UB_CC_ALGO DCQCN",
                                "UbSwitch::FlowControl PFC_FIXED",
                                "UbPort::PfcUpThld 9")
                        .read();

        Settings settings = plan.settings();
        assertThat(
                        Stream.of(
                                        Settings.SCHEDULER,
                                        Settings.WEIGHTS,
                                        Settings.RETRANSMISSION,
                                        Settings.RETRY_TIMEOUT,
                                        Settings.SPRAY,
                                        Settings.DETOURS,
                                        Settings.ADAPTIVE,
                                        Settings.CONGESTION)
                                .map(key -> settings.get(key).toString()))
                .containsExactly(
                        "WEIGHTED",
                        "{2=3, 6=2}",
                        "SELECTIVE",
                        "900",
                        "true",
                        "true",
                        "true",
                        "DCQCN");
        assertThat(plan.faults()).isEmpty();
        assertThat(plan.ignored())
                .containsExactly(
                        "UbSwitch::FlowControl (credits take the place of pause frames)",
                        "UB_TRACE_ENABLE",
                        "UbPort::PfcUpThld",
                        "fault.csv (UB_FAULT_ENABLE is not true)");
    }
}
