package io.ubswitch.perf.compare;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A test of {@code ucx_perftest}. */
record Ucx(List<String> environment, String test, int bytes) implements ToolPair.Tool {
    static Contender.Starter overTcp(String test, int bytes) {
        return ToolPair.of(new Ucx(List.of("UCX_TLS=tcp", "UCX_NET_DEVICES=lo"), test, bytes));
    }

    static Contender.Starter inSharedMemory(String test, int bytes) {
        return ToolPair.of(new Ucx(List.of("UCX_TLS=posix,self"), test, bytes));
    }

    @Override
    public String program() {
        return "ucx_perftest";
    }

    @Override
    public List<String> versionCommand() {
        return List.of("ucx_info", "-v");
    }

    /** The server takes the test from its client. */
    @Override
    public List<String> server(int port, long iterations) {
        List<String> env = Programs.join(List.of("env"), environment);
        return Programs.join(env, program(), "-p", Integer.toString(port));
    }

    /** Only the final figures, as CSV, after 1,000 unmeasured iterations. */
    @Override
    public List<String> client(int port, long iterations) {
        String arguments = ToolPair.LOOPBACK + " -f -v -w 1000 -t " + test;
        arguments += " -s " + bytes + " -n " + iterations;
        return Programs.join(server(port, iterations), arguments.split(" ", -1));
    }

    /** A latency test counts two messages for each iteration, and times half a round trip. */
    @Override
    public Sample parse(String output) throws IOException {
        double messagesPerSecond = ToolPair.column(output, ",", "overall_mr");
        if (test.endsWith("_lat")) {
            return new Sample(
                    Map.of(
                            Metric.RATE, messagesPerSecond / 2,
                            Metric.MEDIAN, ToolPair.column(output, ",", "50.0_percentile_lat"),
                            Metric.MEAN, ToolPair.column(output, ",", "overall_lat")));
        }
        double gbitPerSecond = messagesPerSecond * bytes * Byte.SIZE / 1e9;
        return new Sample(Map.of(Metric.RATE, messagesPerSecond, Metric.BANDWIDTH, gbitPerSecond));
    }
}
