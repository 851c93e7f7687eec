package io.ubswitch.cli.demo;

import io.ubswitch.cli.output.PortTables;
import io.ubswitch.cli.output.Table;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.LabSwitch;
import io.ubswitch.lab.Program;
import io.ubswitch.lab.TwoHosts;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Starts the fabric, runs both series, and tells what happens as it does. */
final class Demo {
    static final Series BULK = new Series(64 << 10, 512, 64, 8, 4);
    static final Series SMALL = new Series(64, 2048, 1, 8, 4);

    private static final double MIB = 1 << 20;

    private record Fabric(TwoHosts hosts, LabSwitch daemon, Child target, Context context) {}

    private final PrintWriter out;
    private final Program target;
    private final Series bulk;
    private final Series small;
    private final List<Map<String, Object>> results = new ArrayList<>();
    private long checkedBytes;
    private long wrongBytes;

    Demo(PrintWriter out, Class<?> targetMain, Series bulk, Series small) {
        this.out = out;
        this.target = new Program("ubswitch", targetMain.getName());
        this.bulk = bulk;
        this.small = small;
    }

    /** Returns the figures as JSON, and only if every byte was verified. */
    Map<String, Object> run() throws IOException {
        say("Starting a switch and two endpoints on loopback\n");
        try (var lab = Lab.open()) {
            Fabric fabric = lab.onFreePorts(ports -> start(lab, ports));
            lab.watch(() -> tour(lab, fabric));
        }
        if (wrongBytes > 0) {
            throw new IOException(
                    String.format(
                            Locale.ROOT,
                            "%,d of %,d bytes arrived wrong",
                            wrongBytes,
                            checkedBytes));
        }
        say(String.format(Locale.ROOT, "All %,d bytes were verified.", checkedBytes));
        say(
                "Next: 'ubperf write_bw --local' measures at full speed, and 'ubswitchd --config"
                        + " FILE'");
        say("runs a switch of your own.");
        return Json.object("verified_bytes", checkedBytes, "results", results);
    }

    private Fabric start(Lab lab, FreePorts ports) throws IOException {
        TwoHosts hosts = TwoHosts.switched(ports);
        Child child = lab.start("endpoint b", target, Target.arguments(hosts.b(), hosts.a().cna()));
        LabSwitch daemon = lab.startSwitch("demo", hosts.switchSettings(PortType.UDP));
        child.awaitText(Target.READY);
        return new Fabric(hosts, daemon, child, hosts.a().context().callerDriven(true).open());
    }

    private Fabric tour(Lab lab, Fabric fabric) throws IOException {
        try (Context context = fabric.context()) {
            var initiator = new Initiator(lab, context, fabric.hosts().b().cna());
            showProcesses(fabric);

            say(
                    "Throughput from a to b: blocks of %d KiB, %d at a time, once warm\n"
                            .formatted(bulk.blockBytes() >> 10, bulk.depth()));
            showScores(measure(initiator, bulk), "MiB/s", "Gbit/s", Demo::throughput);

            say(
                    "Latency: blocks of %d bytes, from posting to completion (a round trip)\n"
                            .formatted(small.blockBytes()));
            showScores(measure(initiator, small), "MEDIAN us", "99% us", Demo::latency);

            say("The switch's counters, as 'ubswitch stats' shows them\n");
            showIndented(PortTables.counters(fabric.daemon().ports()));
            return fabric;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private Map<Opcode, Score> measure(Initiator initiator, Series series)
            throws IOException, InterruptedException {
        Map<Opcode, Score> scores = initiator.run(series);
        scores.forEach(
                (operation, score) ->
                        results.add(
                                Json.object(
                                        "operation", operation.name().toLowerCase(Locale.ROOT),
                                        "bytes", series.blockBytes(),
                                        "mib_per_s", score.bytesPerSecond() / MIB,
                                        "p50_us", score.latencyUs(50),
                                        "p99_us", score.latencyUs(99))));
        return scores;
    }

    private void showProcesses(Fabric fabric) {
        Host a = fabric.hosts().a();
        Host b = fabric.hosts().b();
        var table = new Table("PROCESS", "PID", "CNA", "UDP");
        table.row(
                "endpoint a", ProcessHandle.current().pid(), Values.formatCna(a.cna()), a.listen());
        table.row(
                "ubswitchd",
                fabric.daemon().process().pid(),
                "",
                "%s (port a), %s (port b)".formatted(a.peer(), b.peer()));
        table.row("endpoint b", fabric.target().pid(), Values.formatCna(b.cna()), b.listen());
        showIndented(table.toString());
    }

    private void showScores(
            Map<Opcode, Score> scores,
            String first,
            String second,
            Function<Score, Number[]> figures) {
        var table = new Table("OPERATION", "CHECKED MiB", "WRONG BYTES", first, second);
        scores.forEach(
                (operation, score) -> {
                    checkedBytes += score.checkedBytes();
                    wrongBytes += score.wrongBytes();
                    Number[] pair = figures.apply(score);
                    table.row(
                            operation.name().toLowerCase(Locale.ROOT),
                            rounded(score.checkedBytes() / MIB),
                            score.wrongBytes(),
                            pair[0],
                            pair[1]);
                });
        showIndented(table.toString());
    }

    private static Number[] throughput(Score score) {
        return new Number[] {
            Math.round(score.bytesPerSecond() / MIB),
            rounded(score.bytesPerSecond() * Byte.SIZE / 1e9)
        };
    }

    private static Number[] latency(Score score) {
        return new Number[] {rounded(score.latencyUs(50)), rounded(score.latencyUs(99))};
    }

    private static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(1, RoundingMode.HALF_UP);
    }

    private void showIndented(String table) {
        say(table.indent(2));
    }

    private void say(String line) {
        out.println(line);
        out.flush();
    }
}
