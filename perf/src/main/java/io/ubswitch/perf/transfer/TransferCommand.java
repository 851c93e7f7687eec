package io.ubswitch.perf.transfer;

import static io.ubswitch.perf.cli.Arguments.forbid;
import static io.ubswitch.perf.cli.Arguments.refusal;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.cli.RunOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code ubperf write_bw} and the other tests between two endpoints. */
@Command
public final class TransferCommand implements Callable<Integer> {
    static final String WAITING = "waiting for a client";

    private final Benchmark benchmark;

    @Spec private CommandSpec command;
    @Mixin private RunOptions run;
    @Mixin private WorkOptions work;
    @Mixin private ServiceOptions service;
    @Mixin private AeronOptions aeron;

    /** Read after parsing, so that the value of an unknown flag is not blamed in its place. */
    @Parameters(
            arity = "0..1",
            paramLabel = "SERVER_CNA",
            description = "The other side. Without it and without --local, wait for a client.")
    private @Nullable String serverText;

    @Option(
            names = {"-e", "--use_jfce"},
            description = "Sleep until something arrives, instead of polling and yielding.")
    private boolean sleeps;

    @Option(names = "--direct", description = "With --local: leave the switch out.")
    private boolean isDirect;

    @Option(
            names = "--port-type",
            paramLabel = "TYPE",
            converter = Arguments.Type.class,
            description = "The type of the links: udp or aeron. Default: udp.")
    private PortType portType = PortType.UDP;

    @Option(
            names = "--cna",
            paramLabel = "CNA",
            converter = Arguments.Cna.class,
            description =
                    "This side's address on the fabric. Default: the one that a fabric manager"
                            + " gives.")
    private @Nullable Integer cna;

    @Option(
            names = "--node-name",
            paramLabel = "NAME",
            description =
                    "What a fabric manager knows this side by. Default: the machine's name and"
                            + " --listen.")
    private @Nullable String nodeName;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "This side's UDP address: the 'peer' of its switch port.")
    private @Nullable HostPort listen;

    @Option(
            names = "--via",
            paramLabel = "ADDRESS",
            description =
                    "The link's other end: that port's 'listen', or the other side's --listen.")
    private @Nullable HostPort via;

    private TransferCommand(Benchmark benchmark) {
        this.benchmark = benchmark;
    }

    public static void addTestsTo(CommandLine root) {
        for (Benchmark benchmark : Benchmark.values()) {
            var test = new CommandLine(new TransferCommand(benchmark));
            test.getCommandSpec().usageMessage().description(benchmark.description());
            new ForeignFlags(benchmark).hideIn(test.getCommandSpec());
            root.addSubcommand(benchmark.label(), test);
        }
    }

    @Override
    public Integer call() throws IOException {
        refuseUnsupported();
        new ForeignFlags(benchmark).refuseIn(command);
        Plan plan = plan();
        Schedule schedule = work.schedule(plan, run);
        UnaryOperator<ContextBuilder> tuning = service.tuning();
        long errors;
        if (run.isLocal()) {
            errors = runLocally(plan, schedule, tuning);
        } else if (serverText == null) {
            errors = serve(tuning.apply(place()));
        } else {
            int serverCna = serverCna(serverText);
            errors =
                    runClient(
                            Session.openContext(tuning.apply(place())), serverCna, plan, schedule);
        }
        if (errors > 0) {
            throw new IOException("the data that arrived was not what was sent; errors: " + errors);
        }
        return ExitCode.OK;
    }

    private void refuseUnsupported() {
        if (!portType.hasLink()) {
            throw refusal(
                    command,
                    "--port-type %s is not supported here: an endpoint's link is udp or aeron"
                            .formatted(portType.label()));
        } else if (portType != PortType.AERON) {
            forbid(command, "needs --port-type aeron", AeronOptions.STREAM, AeronOptions.DIRECTORY);
        }
    }

    private int serverCna(String text) {
        int server;
        try {
            server = new Arguments.Cna().convert(text);
        } catch (TypeConversionException wrong) {
            throw refusal(
                    command,
                    wrong.getMessage() + ". Name the server by its CNA; IP addresses go in --via");
        }
        if (cna != null && cna == server) {
            throw refusal(
                    command, Values.formatCna(server) + " is this side's CNA; name the server's");
        }
        return server;
    }

    private ContextBuilder place() {
        forbid(command, "needs --local; between hosts, give --via the other's address", "--direct");
        boolean isAeron = portType == PortType.AERON;
        if (isAeron && (cna != null || nodeName != null) && listen == null && via == null) {
            return aeron.applyTo(identified(), command);
        } else if (listen == null || via == null) {
            throw refusal(
                    command,
                    "give --local, or place this side with --cna, --listen and --via; a managed"
                            + " fabric needs no --cna");
        } else if (listen.equals(via)) {
            throw refusal(
                    command,
                    "--listen and --via are both " + via + "; --via is the link's other end");
        }
        ContextBuilder place = identified().listen(Host.resolve(listen)).peer(Host.resolve(via));
        return isAeron ? aeron.applyTo(place, command) : place;
    }

    private ContextBuilder identified() {
        ContextBuilder builder = Context.builder();
        try {
            Optional.ofNullable(nodeName).ifPresent(builder::name);
        } catch (IllegalArgumentException e) {
            throw refusal(command, "--node-name: " + e.getMessage());
        }
        if (cna != null) {
            return builder.cna(cna);
        }
        command.commandLine().getErr().println("ubperf: no --cna, so waiting for a fabric manager");
        return builder;
    }

    private long runLocally(Plan plan, Schedule schedule, UnaryOperator<ContextBuilder> tuning)
            throws IOException {
        forbid(
                command,
                "is not for --local, which chooses addresses",
                "--cna",
                "--node-name",
                "--listen",
                "--via",
                AeronOptions.STREAM,
                AeronOptions.DIRECTORY);
        if (serverText != null) {
            throw refusal(command, "--local starts its own server; leave out the server's CNA");
        }
        try (var lab = openLab()) {
            LocalFabric fabric = startFabric(lab, tuning);
            return lab.watch(() -> runClient(fabric.context(), fabric.serverCna(), plan, schedule));
        }
    }

    Plan plan() {
        return work.plan(benchmark, service.carriage(benchmark));
    }

    Lab openLab() throws IOException {
        return portType == PortType.AERON ? Lab.openInSharedMemory() : Lab.open();
    }

    LocalFabric startFabric(Lab lab, UnaryOperator<ContextBuilder> tuning) throws IOException {
        List<String> server = new ArrayList<>(List.of(benchmark.label()));
        server.addAll(sleeps ? List.of("-e") : List.of());
        server.addAll(service.serverFlags());
        return portType == PortType.AERON
                ? LocalFabric.startOnAeron(lab, isDirect, server, tuning)
                : lab.onFreePorts(ports -> LocalFabric.start(lab, ports, isDirect, server, tuning));
    }

    private long runClient(Context context, int server, Plan plan, Schedule schedule)
            throws IOException {
        String medium = portType == PortType.AERON ? ", over Aeron IPC" : ", on loopback";
        String path =
                run.isLocal()
                        ? (isDirect ? "without a switch" : "through a switch") + medium
                        : "with " + Values.formatCna(server);
        String title = "%s %s. %s".formatted(benchmark.label(), path, benchmark.description());
        try (context) {
            return new Client(new Session(context, sleeps), server, plan)
                    .run(schedule, run.report(title));
        }
    }

    private long serve(ContextBuilder place) throws IOException {
        PrintWriter err = command.commandLine().getErr();
        List<String> overruled =
                WorkOptions.CLIENT_FLAGS.stream()
                        .filter(flag -> Arguments.isGiven(command, flag))
                        .toList();
        if (!overruled.isEmpty()) {
            err.println(
                    "ubperf: the client's flags apply in place of " + String.join(" ", overruled));
        }
        try (Context context = Session.openContext(place)) {
            var session = new Session(context, sleeps);
            err.println("ubperf: %s at %s".formatted(WAITING, Values.formatCna(context.cna())));
            return new Server(session, benchmark).serve();
        }
    }
}
