package io.ubswitch.perf.compare;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** {@code fi_pingpong} over libfabric's reliable datagrams on UDP. It reports only a mean. */
record Libfabric(int bytes) implements ToolPair.Tool {
    static Contender.Starter pingPong(int bytes) {
        return ToolPair.of(new Libfabric(bytes));
    }

    @Override
    public String program() {
        return "fi_pingpong";
    }

    @Override
    public List<String> versionCommand() {
        return List.of("fi_info", "--version");
    }

    @Override
    public List<String> server(int port, long iterations) {
        return command(iterations, "-B " + port);
    }

    @Override
    public List<String> client(int port, long iterations) {
        return command(iterations, "-P " + port + " " + ToolPair.LOOPBACK);
    }

    /** An iteration is two transfers. */
    @Override
    public Sample parse(String output) throws IOException {
        double meanUs = ToolPair.column(output, " +", "usec/xfer");
        return new Sample(Map.of(Metric.MEAN, meanUs, Metric.RATE, 1e6 / (2 * meanUs)));
    }

    private List<String> command(long iterations, String side) {
        String common = " -p udp;ofi_rxd -e rdm -d lo -S " + bytes + " -I " + iterations + " ";
        return List.of((program() + common + side).split(" ", -1));
    }
}
