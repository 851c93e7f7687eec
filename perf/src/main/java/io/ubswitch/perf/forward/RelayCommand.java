package io.ubswitch.perf.forward;

import static io.ubswitch.lab.Host.resolve;

import io.ubswitch.config.HostPort;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.ports.PinnedThread;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubperf relay}. */
@Command(
        name = "relay",
        description = "Passes datagrams on unread until it is stopped: the limit for any switch.",
        footer = "%nExample:%n  ubperf relay --listen 9000 --to 9002 --mode gso --cpu 1")
public final class RelayCommand implements Callable<Integer> {
    @Spec private CommandSpec command;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "Where datagrams come in, from anyone.")
    private @Nullable HostPort listen;

    @Option(names = "--to", paramLabel = "ADDRESS", description = "Where they go.")
    private @Nullable HostPort to;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "simple: a datagram to a system call; mmsg: batches; gso: batches with GRO and"
                            + " GSO. Default: gso.")
    private String mode = "gso";

    @Option(names = "--spin", description = "Never sleep.")
    private boolean spins;

    @Option(names = "--cpu", paramLabel = "N", description = "Stay on this CPU.")
    private @Nullable Integer cpu;

    @Override
    public Integer call() throws IOException {
        if (listen == null || to == null) {
            throw Arguments.refusal(command, "give both --listen and --to");
        }
        if (resolve(listen).equals(resolve(to))) {
            throw Arguments.refusal(command, "--listen and --to are both " + to);
        }
        Relay.Mode chosen = Arguments.choice(command, "--mode", mode, Relay.Mode.class);
        try (var _ = PinnedThread.on(Arguments.optional(cpu));
                var relay = new Relay(resolve(listen), resolve(to), chosen)) {
            PrintWriter out = command.commandLine().getOut();
            out.println("relaying " + listen + " to " + to);
            out.flush();
            relay.run(spins);
        }
        return ExitCode.OK;
    }
}
