package io.ubswitch.perf.forward;

import static io.ubswitch.perf.cli.Arguments.inRange;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.cli.Figure;
import io.ubswitch.perf.cli.RunOptions;
import io.ubswitch.perf.cli.WarmUp;
import io.ubswitch.wire.link.Lph;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubperf forward}. */
@Command(
        name = "forward",
        description = "Loads a switch, and reports frames per second, loss and latency.")
public final class ForwardCommand implements Callable<Integer> {
    private static final int DEFAULT_WINDOW = 256;
    private static final int MAX_WINDOW = 1 << 24;
    private static final long MAX_RATE = 1_000_000_000;

    @Spec private CommandSpec command;
    @Mixin private RunOptions run;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            converter = Arguments.Size.class,
            description = "The length of a frame, headers included. Default: 64.")
    private long frameBytes = 64;

    @Option(
            names = "--window",
            paramLabel = "FRAMES",
            converter = Arguments.Count.class,
            description = "The most frames in flight. Default: 256, or no limit with --rate.")
    private @Nullable Long window;

    @Option(
            names = "--rate",
            paramLabel = "FRAMES",
            converter = Arguments.Count.class,
            description = "Frames to send each second. Default: as many as the window allows.")
    private @Nullable Long rate;

    @Option(
            names = "--flows",
            paramLabel = "N",
            description = "How many LBF values the frames take in turn. Default: 1.")
    private int flows = 1;

    @Option(
            names = "--port-type",
            paramLabel = "TYPE",
            converter = Arguments.Type.class,
            description = "The type of both ports: udp or raw. Default: udp.")
    private PortType type = PortType.UDP;

    @Option(
            names = "--ingress",
            paramLabel = "ADDRESS",
            description = "The 'listen' of the switch's port that frames enter.")
    private @Nullable HostPort ingress;

    @Option(names = "--source", paramLabel = "ADDRESS", description = "That port's 'peer'.")
    private @Nullable HostPort source;

    @Option(
            names = "--egress",
            paramLabel = "ADDRESS",
            description = "The 'listen' of the switch's port that frames leave.")
    private @Nullable HostPort egress;

    @Option(names = "--sink", paramLabel = "ADDRESS", description = "That port's 'peer'.")
    private @Nullable HostPort sink;

    @Option(
            names = "--dcna",
            paramLabel = "CNA",
            converter = Arguments.Cna.class,
            description = "A destination that the switch routes to the egress port.")
    private @Nullable Integer dcna;

    @Override
    public Integer call() throws IOException {
        if (type == PortType.AERON) {
            throw Arguments.refusal(
                    command, "--port-type aeron is for the _bw and _lat tests; use udp or raw");
        }
        Load load = load();
        long durationNs = run.durationNs();
        List<Figure> figures =
                run.isLocal()
                        ? measureLocally(load, durationNs)
                        : measure(new Generator(wiring(), load), durationNs);
        run.report("forward: " + type.label() + " ports, " + load.describe()).print(figures);
        return ExitCode.OK;
    }

    private Load load() {
        int usualWindow = rate == null ? DEFAULT_WINDOW : Load.NO_WINDOW;
        return new Load(
                (int)
                        inRange(
                                command,
                                "-s",
                                frameBytes,
                                TestFrames.MIN_BYTES,
                                Lph.MAX_FRAME_LENGTH),
                (int) inRange(command, "--flows", flows, 1, TestFrames.MAX_FLOWS),
                window == null
                        ? usualWindow
                        : (int) inRange(command, "--window", window, 1, MAX_WINDOW),
                rate == null ? Load.UNPACED : inRange(command, "--rate", rate, 1, MAX_RATE));
    }

    private Wiring wiring() {
        if (source == null || ingress == null || egress == null || sink == null || dcna == null) {
            throw Arguments.refusal(
                    command,
                    "give --local, or name a running switch's ports with all of --ingress,"
                            + " --source, --egress, --sink and --dcna");
        }
        return new Wiring(type, source, ingress, egress, sink, dcna);
    }

    private List<Figure> measureLocally(Load load, long durationNs) throws IOException {
        Arguments.forbid(
                command,
                "names a running switch, and --local starts one; leave one of them out",
                "--ingress",
                "--source",
                "--egress",
                "--sink",
                "--dcna");
        try (var lab = Lab.open()) {
            Generator generator =
                    lab.onFreePorts(
                            ports -> {
                                TwoHosts hosts = TwoHosts.switched(ports);
                                lab.startSwitch("ubperf", hosts.switchSettings(type));
                                return new Generator(Wiring.between(hosts, type), load);
                            });
            return lab.watch(() -> measure(generator, durationNs));
        }
    }

    private List<Figure> measure(Generator generator, long durationNs) throws IOException {
        try (generator) {
            generator.awaitLinks();
            run.warmUp()
                    .run(
                            trialNs -> {
                                generator.run(trialNs);
                                return WarmUp.compilingMs();
                            });
            return generator.run(durationNs);
        }
    }
}
