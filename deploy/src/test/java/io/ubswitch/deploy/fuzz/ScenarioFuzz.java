package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Inputs.texts;

import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.PlanException;
import io.ubswitch.lab.read.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A scenario folder, with a piece for each of its files. Only a {@link PlanException} may be
 * thrown, and a plan is as sound as {@link LabFuzz} asks.
 */
final class ScenarioFuzz implements FuzzTarget {
    private static final Map<String, String> FILES =
            new TreeMap<>(
                    Map.of(
                            "node.csv",
                            "nodeId,nodeType,portNum,forwardDelay\n"
                                    + "0..1,DEVICE,1,1ns\n"
                                    + "2,SWITCH,2,1ns\n",
                            "topology.csv",
                            "nodeId1,portId1,nodeId2,portId2,bandwidth,delay\n"
                                    + "0,0,2,0,100Gbps,30ns\n"
                                    + "1,0,2,1,100Gbps,30ns\n",
                            "routing_table.csv",
                            "nodeId,dstNodeId,dstPortId,outPorts,metrics\n"
                                    + "0,1,0,0,2\n"
                                    + "1,0,0,0,2\n"
                                    + "2,0,0,0,1\n"
                                    + "2,1,0,1,1\n",
                            "transport_channel.csv",
                            "nodeId1,portId1,tpn1,nodeId2,portId2,tpn2,priority,metric\n"
                                    + "0,0,0,1,0,0,6,2\n",
                            "traffic.csv",
                            """
                            taskId,sourceNode,destNode,dataSize(Byte),opType,priority,delay,phaseId,dependOnPhases
                            5,0,1,4096,URMA_WRITE,6,10ns,1,
                            6,1,0,"512",URMA_READ,6,,2,1
                            """,
                            "fault.csv",
                            """
                            taskId,faultType,dropRate,delay,lowerDataRate,shutdownDropPackets,occasionalDropRate
                            5,2,0,0,2 0 100,0 0,0
                            6,3,1,10,0 0 0,1 2,1
                            """,
                            "retrans_fault.csv",
                            """
                            ruleId,enabled,taskId,nodeId,portId,direction,packetType,psn,lastPacket,dropCount,delayNs,delayCount
                            1,true,5,2,1,any,any,3,false,1,100,2
                            """,
                            "network_attribute.txt",
                            """
                            global UB_FAULT_ENABLE "true"
                            global UB_CC_ENABLED "true"
                            global UB_CC_ALGO "DCQCN"
                            global UB_VL_NUM "16"
                            default ns3::UbPort::UbDataRate "400Gbps"
                            default ns3::UbLink::Delay "+20ns"
                            default ns3::UbPort::CbfcFlitsPerCell "4"
                            default ns3::UbPort::CbfcInitCreditCell "6000"
                            default ns3::UbDwrrAllocator::VlQuantums "6:4000,2:6000"
                            default ns3::UbLdstThread::LoadResponseSize "512"
                            default ns3::UbRoutingProcess::RoutingAlgorithm "ADAPTIVE"
                            """));

    private final Path folder;

    ScenarioFuzz(Path scratch) {
        folder = scratch;
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(joined(texts(FILES.values().toArray(String[]::new))));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        var contents = pieces(input).iterator();
        for (String name : FILES.keySet()) {
            Files.deleteIfExists(folder.resolve(name));
            if (contents.hasNext()) {
                Files.write(folder.resolve(name), contents.next());
            }
        }
        try {
            LabFuzz.checkSound(Plans.read(folder.toString(), Overrides.NONE));
            return true;
        } catch (PlanException _) {
            return false;
        }
    }

    @Override
    public int quickCases() {
        return 10;
    }
}
