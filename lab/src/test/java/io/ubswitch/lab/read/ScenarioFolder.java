package io.ubswitch.lab.read;

import io.ubswitch.lab.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A small scenario: hosts 0 and 1, joined by switches 2 and 3 side by side. */
public final class ScenarioFolder {
    static final String NODES =
            "nodeId,nodeType,portNum,forwardDelay\n0..1,DEVICE,2,1ns\n2..3,SWITCH,3,1ns\n";
    static final String LINKS =
            """
            nodeId1,portId1,nodeId2,portId2,bandwidth,delay
            0,0,2,0,100Gbps,30ns
            0,1,3,0,100Gbps,30ns
            1,0,2,2,100Gbps,30ns
            1,1,3,2,100Gbps,30ns
            """;
    static final String ROUTES =
            """
            nodeId,dstNodeId,dstPortId,outPorts,metrics
            0,1,0,0,2
            0,1,1,1,2
            1,0,0,0 1,2 2
            2,0,0,0,1
            2,1,0,2,1
            3,0,1,0,1
            3,1,1,2,1
            """;
    static final String TASK_HEADING =
            "taskId,sourceNode,destNode,dataSize(Byte),opType,priority,delay,phaseId,dependOnPhases\n";

    private final Path folder;

    public ScenarioFolder(Path folder) throws IOException {
        this.folder = folder;
        with("node.csv", NODES).with("topology.csv", LINKS).with("routing_table.csv", ROUTES);
        withTasks("5,0,1,262144,URMA_WRITE,6,,1,\n");
    }

    public ScenarioFolder with(String file, String text) throws IOException {
        Files.writeString(folder.resolve(file), text);
        return this;
    }

    public ScenarioFolder withTasks(String rows) throws IOException {
        return with("traffic.csv", TASK_HEADING + rows);
    }

    /** Each is a name, a space and a value. */
    public ScenarioFolder withAttributes(String... settings) throws IOException {
        return with(
                "network_attribute.txt",
                Stream.of(settings)
                        .map(
                                each ->
                                        (each.contains("::") ? "default ns3::" : "global ")
                                                + each.replace(" ", " \"")
                                                + "\"\n")
                        .collect(Collectors.joining("\n")));
    }

    public Plan read() throws IOException {
        return Plans.read(folder.toString(), Overrides.NONE);
    }
}
