package io.ubswitch.lab.read;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.GivenRoute;
import io.ubswitch.lab.plan.Node;
import io.ubswitch.lab.plan.Operation;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the folder of an ns-3-UB scenario: its fabric, routes and traffic. */
final class Scenario {
    private static final int MAX_NODE_ID = 0xFF_FFFF;
    private static final Pattern RANGE = Pattern.compile("(\\d+) *(?:\\.\\.|…) *(\\d+)");

    private static final List<String> TABLES =
            List.of(
                    "node.csv",
                    "topology.csv",
                    "routing_table.csv",
                    "transport_channel.csv",
                    "traffic.csv",
                    ScenarioFaults.TASK_FILE,
                    ScenarioFaults.PACKET_FILE);

    private record Described(Node node, int portCount) {}

    private final Path folder;
    private final Draft draft;
    private final Mistakes mistakes = new Mistakes();
    private final List<Integer> portCounts = new ArrayList<>();
    private final Attributes attributes;
    private final Channels channels;

    private Scenario(Path folder, Draft draft) {
        this.folder = folder;
        this.draft = draft;
        attributes = new Attributes(draft, mistakes);
        channels = new Channels(draft);
    }

    static Plan read(Path folder, Draft draft) throws ConfigException, PlanException {
        new Scenario(folder, draft).readFiles();
        return draft.finish(folder.toString());
    }

    /** Does nothing if the folder lacks the file. */
    void forEachRow(String file, String columns, Consumer<Row> reader) throws ConfigException {
        if (has(file)) {
            new Csv(pathOf(file), columns, mistakes).forEach(reader);
        }
    }

    boolean has(String file) {
        return Files.exists(pathOf(file));
    }

    int node(String id) {
        return draft.node(nameOf(id));
    }

    Port port(Row row, String nodeColumn, String portColumn) {
        int node = row.value(nodeColumn, this::node);
        return row.value(portColumn, text -> port(node, text));
    }

    Port port(int node, String number) {
        int port = Amounts.count(number);
        if (port >= portCounts.get(node)) {
            throw new InvalidValueException(
                    number,
                    "is not a port of that node, which has %d; ports count from 0"
                            .formatted(portCounts.get(node)));
        }
        return new Port(node, port);
    }

    /** Windows does not tell names apart by their letter case, so its users do not either. */
    private Path pathOf(String file) {
        String[] names = Files.exists(folder.resolve(file)) ? null : folder.toFile().list();
        return folder.resolve(
                Stream.ofNullable(names)
                        .flatMap(Arrays::stream)
                        .filter(file::equalsIgnoreCase)
                        .sorted()
                        .findFirst()
                        .orElse(file));
    }

    private void readFiles() throws ConfigException, PlanException {
        for (String file : List.of("node.csv", "topology.csv")) {
            if (!has(file)) {
                mistakes.add(
                        pathOf(file),
                        0,
                        "no such file; a scenario folder has at least node.csv and topology.csv");
            }
        }
        attributes.read(pathOf("network_attribute.txt"));
        readNodes();
        mistakes.throwIfAny(); // Every mention of a node that was not read would be a fault too.
        forEachRow(
                "topology.csv", "nodeId1,portId1,nodeId2,portId2,bandwidth,delay", this::readLink);
        forEachRow(
                "routing_table.csv",
                "nodeId,dstNodeId,dstPortId,outPorts,metrics",
                this::readRoute);
        if (!draft.isWorkloadReplaced()) {
            forEachRow(
                    "transport_channel.csv",
                    "nodeId1,portId1,tpn1,nodeId2,portId2,tpn2,priority,metric",
                    this::readChannel);
            readTraffic();
            mistakes.throwIfAny();
            new ScenarioFaults(this, draft).read(attributes.hasFaults());
        }
        mistakes.throwIfAny();
        channels.narrowRoutes();
        noteOtherTables();
    }

    /** Most files are optional, so one with a slip in its name would go unnoticed. */
    private void noteOtherTables() {
        Stream.ofNullable(folder.toFile().list())
                .flatMap(Arrays::stream)
                .filter(name -> name.matches("(?i)[^.].*\\.(csv|csv\\.txt|xlsx)"))
                .filter(name -> TABLES.stream().noneMatch(name::equalsIgnoreCase))
                .sorted()
                .forEach(name -> draft.ignored.add(name + " (no table has this name)"));
    }

    /** If two rows name one id, the later wins. */
    private void readNodes() throws ConfigException {
        Map<Integer, Described> nodes = new TreeMap<>();
        forEachRow(
                "node.csv",
                "nodeId,nodeType,portNum,forwardDelay",
                row -> {
                    int[] ids = row.value("nodeId", Scenario::range);
                    boolean isHost =
                            row.value("nodeType", text -> Values.choice(text, "DEVICE", "SWITCH"))
                                    .equals("DEVICE");
                    int portCount =
                            row.value(
                                    "portNum", text -> Values.integer(text, 0, Amounts.MAX_PORTS));
                    long delayNs =
                            row.optional("forwardDelay", Row.numeric(Amounts::delay))
                                    .orElse(attributes.forwardDelayNs());
                    for (int id = ids[0]; id <= ids[1]; id++) {
                        if (nodes.size() == Amounts.MAX_NODES && !nodes.containsKey(id)) {
                            throw new InvalidValueException(
                                    "a lab has at most "
                                            + Amounts.MAX_NODES
                                            + " nodes; make it smaller");
                        }
                        nodes.put(
                                id,
                                new Described(
                                        new Node(Integer.toString(id), isHost, delayNs),
                                        portCount));
                    }
                });
        for (Described described : nodes.values()) {
            draft.addNode(described.node());
            portCounts.add(described.portCount());
        }
    }

    private void readLink(Row row) {
        draft.addCable(
                port(row, "nodeId1", "portId1"),
                port(row, "nodeId2", "portId2"),
                row.unlessEnded("bandwidth", Row.numeric(Amounts::rate))
                        .orElse(attributes.bitsPerSecond()),
                row.unlessEnded("delay", Row.numeric(Amounts::delay))
                        .orElse(attributes.linkDelayNs()));
    }

    /** A host has one address here, which gathers the rows of all its ports. */
    private void readRoute(Row row) {
        int node = row.value("nodeId", this::node);
        int destination = row.value("dstNodeId", this::node);
        List<Port> ports = row.list("outPorts", number -> port(node, number));
        List<Integer> costs = row.list("metrics", Amounts::count);
        if (ports.isEmpty() || ports.size() != costs.size()) {
            throw new InvalidValueException(
                    "the row has %d outPorts and %d metrics; give at least one port, and one metric for each"
                            .formatted(ports.size(), costs.size()));
        }
        for (int i = 0; i < ports.size() && draft.isHost(destination); i++) {
            draft.routes.add(new GivenRoute(ports.get(i), destination, costs.get(i)));
        }
    }

    private void readChannel(Row row) {
        channels.add(
                port(row, "nodeId1", "portId1"),
                port(row, "nodeId2", "portId2"),
                row.value("priority", Values::lane),
                row.optional("metric", Amounts::count).orElse(0));
    }

    private void readTraffic() throws ConfigException {
        List<Integer> lines = new ArrayList<>();
        forEachRow(
                "traffic.csv",
                "taskId,sourceNode,destNode,dataSize,opType,priority,delay,phaseId,dependOnPhases",
                row -> {
                    draft.addTask(task(row));
                    lines.add(row.line());
                });
        draft.checkPhases(
                Integer::toString,
                (task, message) -> mistakes.add(pathOf("traffic.csv"), lines.get(task), message));
    }

    private Task task(Row row) {
        long id = row.value("taskId", Row.numeric(Amounts::count));
        int source = row.value("sourceNode", text -> draft.host(nameOf(text)));
        int destination = row.value("destNode", text -> draft.host(nameOf(text)));
        long bytes = row.value("dataSize", Row.numeric(Amounts::size));
        Operation operation = row.value("opType", Scenario::operation);
        int priority = row.value("priority", Values::lane);
        var start =
                new Task.Start(
                        row.optional("phaseId", Amounts::count).orElse(-1),
                        row.list("dependOnPhases", Amounts::count),
                        row.optional("delay", Row.numeric(Amounts::time)).orElse(0L));
        int channelCount =
                operation.bypasses()
                        ? 1
                        : channels.use(source, destination, priority, attributes.isMultiPath());
        return new Task(id, source, destination, bytes, operation, priority, channelCount, start);
    }

    private static Operation operation(String text) {
        String name =
                Values.choice(
                        text,
                        "URMA_WRITE",
                        "URMA_WRITE_NOTIFY",
                        "URMA_READ",
                        "MEM_STORE",
                        "MEM_LOAD");
        return Operation.valueOf(name.substring(name.indexOf('_') + 1));
    }

    private static String nameOf(String id) {
        return Integer.toString(Row.numeric(Amounts::count).apply(id));
    }

    /** The first id and the last. */
    private static int[] range(String text) {
        Matcher range = RANGE.matcher(text);
        int first = Values.integer(range.matches() ? range.group(1) : text, 0, MAX_NODE_ID);
        return new int[] {
            first, range.matches() ? Values.integer(range.group(2), first, MAX_NODE_ID) : first
        };
    }
}
