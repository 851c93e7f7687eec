package io.ubswitch.perf.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.output.Table;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.cli.WarmUp;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code ubperf compare}. */
@Command(
        name = "compare",
        description = "Measures the switch and the endpoints beside the peers that are installed.",
        footer = {
            "%nExamples:",
            "  ubperf compare --only gso-1400,ping",
            "  ubperf compare --json > results.json",
            "  ubperf compare --from results.json --page docs/performance.md"
        })
public final class CompareCommand implements Callable<Integer> {
    private static final String IN_PROCESS = "--in-process";
    private static final int MAX_ROUNDS = 1000;
    private static final long MIN_TURN_NS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long MAX_TURN_NS = TimeUnit.MINUTES.toNanos(10);

    @Spec private CommandSpec command;

    @Option(names = "--list", description = "List the rows and their targets, and measure nothing.")
    private boolean lists;

    @Option(
            names = "--only",
            paramLabel = "ROW",
            split = ",",
            description = "The rows to run. Default: all.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description =
                    "Rounds to count. As many again may be discarded for steal time. Default: 7.")
    private int rounds = 7;

    @Option(
            names = {"-D", "--duration"},
            paramLabel = "SECONDS",
            converter = Arguments.Seconds.class,
            description = "How long each program is measured in a round. Default: 0.5.")
    private long turnNs = TimeUnit.MILLISECONDS.toNanos(500);

    @Option(
            names = "--warmup",
            paramLabel = "SECONDS",
            converter = Arguments.Seconds.class,
            description =
                    "How long each runs before the first round. Default: until the JIT compilers"
                            + " rest, at most 15.")
    private @Nullable Long warmUpNs;

    @Option(
            names = "--cpus",
            paramLabel = "CPU",
            split = ",",
            description =
                    "The CPU of the generator or client, that of the device or server, and"
                            + " optionally one for a switch between endpoints. Default: the first"
                            + " three.")
    private List<Integer> cpuNumbers = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description = "Take the results from what --json printed, and measure nothing.")
    private @Nullable Path savedFile;

    @Option(
            names = "--page",
            paramLabel = "FILE",
            description =
                    "Put the table between the markers of this Markdown page, and the charts"
                            + " beside it.")
    private @Nullable Path pageFile;

    @Option(names = "--json", description = "Print each row as one JSON object on a line.")
    private boolean isJson;

    /** Each row gets a JVM of its own, so that no row runs code that was compiled for another. */
    @Option(names = IN_PROCESS, hidden = true)
    private boolean isInProcess;

    @Override
    public Integer call() throws IOException {
        List<Row> rows = rows();
        String[] measuring = {"--rounds", "-D", "--warmup", "--cpus"};
        if (lists) {
            Arguments.forbid(command, "is not for --list", measuring);
            Arguments.forbid(command, "is not for --list", "--from", "--page");
            list(rows);
            return ExitCode.OK;
        } else if (savedFile != null) {
            Arguments.forbid(command, "is not for --from, which measures nothing", measuring);
        }
        Page page = pageFile == null ? null : new Page(pageFile);
        List<RowResult> results = savedFile == null ? measure(rows) : load(savedFile, rows);
        if (!isJson) {
            print(Summary.of(results));
        }
        if (page != null) {
            page.write(results);
        }
        boolean hasFailed = savedFile == null && results.stream().anyMatch(RowResult::hasFailed);
        return hasFailed && !isInProcess ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private List<Row> rows() {
        List<Row> chosen = new ArrayList<>();
        for (String name : only) {
            chosen.add(Rows.named(name).orElseThrow(() -> noSuchRow(name)));
        }
        if (chosen.isEmpty() && Arguments.isGiven(command, "--only")) {
            throw noSuchRow("");
        }
        return Rows.ALL.stream().filter(row -> only.isEmpty() || chosen.contains(row)).toList();
    }

    private RuntimeException noSuchRow(String name) {
        String names = Rows.ALL.stream().map(Row::name).collect(Collectors.joining(", "));
        return Arguments.refusal(command, Values.quote(name) + " is not a row; use " + names);
    }

    private void list(List<Row> rows) {
        var table = new Table("Row", "Work", "Target");
        for (Row row : rows) {
            List<String> targets = row.goals().stream().map(Goal::describeInFull).toList();
            table.row(row.name(), row.work(), String.join("; ", targets));
            if (isJson) {
                var line = Json.object("row", row.name(), "work", row.work(), "targets", targets);
                print(new String(Json.toBytes(line), UTF_8) + "\n");
            }
        }
        print(isJson ? "" : table.toString());
    }

    /** Of several results of one row, the last counts. */
    private List<RowResult> load(Path file, List<Row> rows) throws IOException {
        Map<String, RowResult> latest = new TreeMap<>();
        ResultJson.read(file).forEach(result -> latest.put(result.row().name(), result));
        List<RowResult> results = new ArrayList<>();
        for (Row row : rows) {
            RowResult result = latest.get(row.name());
            if (result != null) {
                results.add(announce(result));
            } else if (!only.isEmpty()) {
                throw new IOException(file + " has no result for " + row.name());
            }
        }
        return results;
    }

    private List<RowResult> measure(List<Row> rows) throws IOException {
        Arguments.inRange(command, "--rounds", rounds, 1, MAX_ROUNDS);
        if (turnNs < MIN_TURN_NS || turnNs > MAX_TURN_NS) {
            throw Arguments.refusal(
                    command,
                    "-D %s is out of range; use 0.05 to 600 seconds"
                            .formatted(
                                    BigDecimal.valueOf(turnNs, 9)
                                            .stripTrailingZeros()
                                            .toPlainString()));
        }
        Cpus cpus = cpus();
        Programs.require("taskset");
        List<RowResult> results = new ArrayList<>();
        for (Row row : rows) {
            if (isInProcess) {
                results.add(announce(measureHere(row, cpus)));
            } else {
                PrintWriter err = command.commandLine().getErr();
                err.printf("ubperf: %s (%d of %d)%n", row.name(), results.size() + 1, rows.size());
                err.flush();
                results.add(announce(measureInChild(row, cpus)));
            }
        }
        return results;
    }

    private Cpus cpus() throws IOException {
        List<Integer> allowed = Cpus.allowed();
        if (cpuNumbers.isEmpty()) {
            if (allowed.size() < 2) {
                throw new IOException("compare needs two CPUs, and this process may use only one");
            }
            return Cpus.of(allowed);
        } else if (cpuNumbers.size() < 2
                || cpuNumbers.size() > 3
                || cpuNumbers.get(0).equals(cpuNumbers.get(1))
                || !allowed.containsAll(cpuNumbers)) {
            throw Arguments.refusal(
                    command,
                    "--cpus %s will not do; name two different CPUs, and perhaps a third, out of %s"
                            .formatted(Cpus.format(cpuNumbers), Cpus.format(allowed)));
        }
        return Cpus.of(cpuNumbers);
    }

    private RowResult measureHere(Row row, Cpus cpus) throws IOException {
        var warmUp =
                new WarmUp(warmUpNs == null ? OptionalLong.empty() : OptionalLong.of(warmUpNs));
        try (var trial = new Trial(row, cpus)) {
            return trial.run(warmUp, new Interleaving(rounds, turnNs));
        }
    }

    private RowResult measureInChild(Row row, Cpus cpus) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("compare", IN_PROCESS, "--json"));
        arguments.addAll(List.of("--only", row.name(), "--cpus", Cpus.format(cpus.all())));
        arguments.addAll(List.of("--rounds", Integer.toString(rounds), "-D", seconds(turnNs)));
        arguments.addAll(warmUpNs == null ? List.of() : List.of("--warmup", seconds(warmUpNs)));
        Duration turns = Duration.ofNanos(turnNs).plusSeconds(10).multipliedBy(2L * rounds);
        Duration patience =
                turns.plusNanos(Objects.requireNonNullElse(warmUpNs, 0L))
                        .plus(Programs.PATIENCE)
                        .multipliedBy(2L * row.starters().size());
        try (var lab = Lab.open()) {
            Child child = lab.start("the row", Programs.UBPERF, arguments);
            String output = Programs.finish(child, "the row", patience);
            // Before it, a JVM may print what its own flags ask for.
            return ResultJson.parse(
                    output.lines().filter(line -> line.startsWith("{")).findFirst().orElse(""));
        } catch (IOException | Json.MalformedException failure) {
            Map<Entrant, String> reason =
                    Map.of(Entrant.UBSWITCH, "failed: " + failure.getMessage());
            return new RowResult(
                    row, Machine.describe(cpus), turnNs / 1e9, Map.of(), reason, true, List.of());
        }
    }

    /** JSON is printed at once, so that an interrupted run keeps the rows that it has done. */
    private RowResult announce(RowResult result) {
        if (isJson) {
            print(ResultJson.write(result) + "\n");
        }
        return result;
    }

    private void print(String text) {
        PrintWriter out = command.commandLine().getOut();
        out.print(text);
        out.flush();
    }

    private static String seconds(long ns) {
        return BigDecimal.valueOf(ns).movePointLeft(9).toPlainString();
    }
}
