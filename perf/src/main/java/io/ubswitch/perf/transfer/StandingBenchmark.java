package io.ubswitch.perf.transfer;

import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.perf.cli.Figure;
import io.ubswitch.perf.transfer.Message.Kind;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/**
 * A test with {@code --local} whose processes stay, warm, from one round to the next. This process
 * is the client.
 */
public final class StandingBenchmark implements AutoCloseable {
    private final Lab lab;
    private final LocalFabric fabric;
    private final Session session;
    private final Client client;
    private final long bytes;
    private @Nullable Thread keeper;
    private volatile boolean isResting;
    private volatile @Nullable IOException failureAtRest;

    private StandingBenchmark(Lab lab, LocalFabric fabric, Plan plan) throws IOException {
        this.lab = lab;
        this.fabric = fabric;
        session = new Session(fabric.context(), false);
        client = new Client(session, fabric.serverCna(), plan);
        bytes = plan.maxBytes();
    }

    /** The arguments are a test, its size and its path, such as {@code send_lat -s 8 --direct}. */
    public static StandingBenchmark start(String... arguments) throws IOException {
        var root = new CommandLine(CommandSpec.create());
        TransferCommand.addTestsTo(root);
        TransferCommand test = root.parseArgs(arguments).asCommandLineList().getLast().getCommand();
        Plan plan = test.plan();
        Lab lab = test.openLab();
        LocalFabric fabric = null;
        try {
            fabric = test.startFabric(lab, UnaryOperator.identity());
            return new StandingBenchmark(lab, fabric, plan);
        } catch (IOException failure) {
            if (fabric != null) {
                fabric.context().close();
            }
            lab.close();
            throw failure;
        }
    }

    public long serverPid() {
        return fabric.server().pid();
    }

    public OptionalLong switchPid() {
        LabSwitch daemon = fabric.daemon();
        return daemon == null ? OptionalLong.empty() : OptionalLong.of(daemon.process().pid());
    }

    /** Plays a round, and returns the columns that the command would print. */
    public List<Figure> run(long durationNs) throws IOException {
        wake();
        return lab.watch(
                () -> {
                    IOException earlier = failureAtRest;
                    if (earlier != null) {
                        throw earlier;
                    }
                    return client.runRound(bytes, durationNs);
                });
    }

    /** Until the next round, both sides do no more than keep their links up. */
    public void rest() throws IOException {
        wake();
        session.send(Kind.REST);
        isResting = true;
        keeper = Thread.ofPlatform().daemon().name("link-keeper").start(this::keepLink);
    }

    @Override
    public void close() throws IOException {
        try (lab) {
            wake();
            fabric.context().close();
        }
    }

    private void keepLink() {
        try {
            while (isResting) {
                session.doze();
            }
        } catch (IOException failure) {
            failureAtRest = failure;
        }
    }

    private void wake() throws IOException {
        isResting = false;
        if (keeper != null) {
            try {
                keeper.join();
            } catch (InterruptedException _) {
                throw Session.interrupted();
            }
            keeper = null;
        }
    }
}
