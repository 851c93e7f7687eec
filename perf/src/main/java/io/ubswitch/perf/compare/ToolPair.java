package io.ubswitch.perf.compare;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.cli.WarmUp;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * An outside benchmark with a server and a client, both started anew for each turn. Such tools
 * count iterations, so each run's speed sets the length of the next.
 */
final class ToolPair implements Contender {
    /** How to run one of them. */
    interface Tool {
        String program();

        List<String> versionCommand();

        /** The port is that of the TCP connection over which the two sides meet. */
        List<String> server(int port, long iterations);

        List<String> client(int port, long iterations);

        /** Reads the client's output. The sample's rate is that of the iterations. */
        Sample parse(String output) throws IOException;
    }

    static final String LOOPBACK = "127.0.0.1";

    private static final long FEWEST_ITERATIONS = 200;
    private static final long CALIBRATION_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** How much slower than the run before a run may be, before it is taken to hang. */
    private static final int SLOWDOWN = 20;

    private final Lab lab;
    private final Tool tool;
    private final Cpus cpus;
    private double iterationsPerSecond;

    private ToolPair(Lab lab, Tool tool, Cpus cpus) {
        this.lab = lab;
        this.tool = tool;
        this.cpus = cpus;
    }

    static Starter of(Tool tool) {
        return cpus -> {
            Programs.require(tool.program());
            return new ToolPair(Lab.open(), tool, cpus);
        };
    }

    /** Reads the last line of a table of numbers, by the headings on the line before it. */
    static double column(String output, String separator, String heading) throws IOException {
        List<String> lines = output.lines().map(String::strip).toList();
        for (int line = lines.size() - 2; line >= 0; line--) {
            int column = List.of(lines.get(line).split(separator, -1)).indexOf(heading);
            String[] cells = lines.get(line + 1).split(separator, -1);
            if (column >= 0 && column < cells.length && isPositive(cells[column])) {
                return Double.parseDouble(cells[column]);
            }
        }
        throw new IOException("found no figure for " + heading + " in: " + output.strip());
    }

    /** Nothing stays warm, so this only finds the speed. */
    @Override
    public void warmUp(WarmUp warmUp) throws IOException {
        measure(CALIBRATION_NS);
        measure(CALIBRATION_NS);
    }

    @Override
    public Sample measure(long durationNs) throws IOException {
        long iterations =
                Math.max(FEWEST_ITERATIONS, (long) (iterationsPerSecond * durationNs / 1e9));
        Duration patience = Programs.PATIENCE.plusNanos(SLOWDOWN * durationNs);
        Sample sample = tool.parse(lab.onFreePorts(ports -> run(ports, iterations, patience)));
        iterationsPerSecond = sample.get(Metric.RATE);
        return sample;
    }

    @Override
    public Optional<String> version() {
        return Programs.version(lab, tool.versionCommand().toArray(String[]::new));
    }

    @Override
    public void close() {
        lab.close();
    }

    private String run(FreePorts ports, long iterations, Duration patience) throws IOException {
        String name = tool.program();
        int port = ports.address("meeting").port();
        Child server =
                lab.start(name, Programs.pinned(cpus.server(), tool.server(port, iterations)));
        Programs.awaitBound(server, "tcp", port);
        Child client =
                lab.start(name, Programs.pinned(cpus.client(), tool.client(port, iterations)));
        String output = Programs.finish(client, name, patience);
        Programs.finish(server, name, Programs.PATIENCE);
        return output;
    }

    private static boolean isPositive(String cell) {
        return cell.matches("[0-9]+(\\.[0-9]+)?") && Double.parseDouble(cell) > 0;
    }
}
