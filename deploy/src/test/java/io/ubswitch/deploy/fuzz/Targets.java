package io.ubswitch.deploy.fuzz;

import io.ubswitch.cli.BatchFuzz;
import io.ubswitch.cli.RepliesFuzz;
import io.ubswitch.cli.decode.DecodeFuzz;
import io.ubswitch.cli.demo.OrderFuzz;
import io.ubswitch.cli.endpoint.ReportFuzz;
import io.ubswitch.cli.host.HostValuesFuzz;
import io.ubswitch.cli.inspect.SinceFuzz;
import io.ubswitch.daemon.control.ControlFuzz;
import io.ubswitch.daemon.journal.JournalFilesFuzz;
import io.ubswitch.daemon.journal.JournalRecordsFuzz;
import io.ubswitch.daemon.recorder.RecorderFuzz;
import io.ubswitch.endpoint.DescriptorFuzz;
import io.ubswitch.endpoint.channel.ChannelFuzz;
import io.ubswitch.endpoint.inspect.InspectionFuzz;
import io.ubswitch.endpoint.loadstore.LoadStoreFuzz;
import io.ubswitch.endpoint.rpc.RpcFuzz;
import io.ubswitch.endpoint.socket.SocketFuzz;
import io.ubswitch.fabric.shell.StateFileFuzz;
import io.ubswitch.lab.up.LabRequestFuzz;
import io.ubswitch.lab.up.LabStateFuzz;
import io.ubswitch.perf.compare.ResultsFuzz;
import io.ubswitch.perf.soak.load.LineFuzz;
import io.ubswitch.perf.transfer.MessageFuzz;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Every fuzz target, by the name that {@code .ci/fuzz} takes. */
final class Targets {
    interface Factory {
        /** Makes a target, which may keep files in the directory. */
        FuzzTarget open(Path scratch) throws Exception;
    }

    static final Map<String, Factory> ALL = new TreeMap<>();

    static {
        ALL.put("frame", _ -> new FrameFuzz());
        ALL.put("switch", _ -> new SwitchFuzz());
        ALL.put("endpoint", _ -> new EndpointFuzz());
        ALL.put("link", _ -> new LinkFuzz());
        ALL.put("management", _ -> new ManagementFuzz());
        ALL.put("manager", _ -> new ManagerFuzz());
        ALL.put("urpc", _ -> new RpcFuzz());
        ALL.put("socket", _ -> new SocketFuzz());
        ALL.put("load-store", _ -> new LoadStoreFuzz());
        ALL.put("channel", _ -> new ChannelFuzz());
        ALL.put("descriptor", _ -> new DescriptorFuzz());
        ALL.put("control", ControlFuzz::new);
        ALL.put("config", _ -> new ConfigFuzz());
        ALL.put("batch", _ -> new BatchFuzz());
        ALL.put("decode", _ -> new DecodeFuzz());
        ALL.put("since", _ -> new SinceFuzz());
        ALL.put("journal-records", JournalRecordsFuzz::new);
        ALL.put("journal-files", JournalFilesFuzz::new);
        ALL.put("recorder", RecorderFuzz::new);
        ALL.put("fabric-addresses", StateFileFuzz::new);
        ALL.put("lab", _ -> new LabFuzz());
        ALL.put("lab-request", _ -> new LabRequestFuzz());
        ALL.put("lab-state", LabStateFuzz::new);
        ALL.put("scenario", ScenarioFuzz::new);
        ALL.put("ubperf", _ -> new MessageFuzz());
        ALL.put("compare", ResultsFuzz::new);
        ALL.put("soak", LineFuzz::new);
        ALL.put("demo", _ -> new OrderFuzz());
        ALL.put("key-file", KeyFileFuzz::new);
        ALL.put("host-values", _ -> new HostValuesFuzz());
        ALL.put("replies", RepliesFuzz::new);
        ALL.put("inspection", InspectionFuzz::new);
        ALL.put("report", _ -> new ReportFuzz());
    }

    private Targets() {}
}
