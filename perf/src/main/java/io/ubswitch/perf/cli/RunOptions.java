package io.ubswitch.perf.cli;

import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that every test has. */
public final class RunOptions {
    private static final long MIN_DURATION_NS = TimeUnit.MILLISECONDS.toNanos(1);

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--local",
            description = "Start everything that the test needs, as processes on loopback.")
    private boolean isLocal;

    @Option(
            names = {"-D", "--duration"},
            paramLabel = "SECONDS",
            converter = Arguments.Seconds.class,
            description = "How long to measure. Default: 1.")
    private long durationNs = TimeUnit.SECONDS.toNanos(1);

    @Option(
            names = "--warmup",
            paramLabel = "SECONDS",
            converter = Arguments.Seconds.class,
            description =
                    "How long to run before measuring. Default: until the JIT compiler rests, at"
                            + " most 15.")
    private @Nullable Long warmUpNs;

    @Option(names = "--json", description = "Print each result as one JSON object on a line.")
    private boolean isJson;

    public boolean isLocal() {
        return isLocal;
    }

    public long durationNs() {
        if (durationNs < MIN_DURATION_NS) {
            throw Arguments.refusal(command, "-D is too short; use 0.001 seconds or more");
        }
        return durationNs;
    }

    public WarmUp warmUp() {
        return new WarmUp(warmUpNs == null ? OptionalLong.empty() : OptionalLong.of(warmUpNs));
    }

    public Report report(String title) {
        return new Report(command.commandLine().getOut(), isJson, title);
    }
}
