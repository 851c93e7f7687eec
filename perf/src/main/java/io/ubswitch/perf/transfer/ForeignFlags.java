package io.ubswitch.perf.transfer;

import static io.ubswitch.perf.cli.Arguments.forbid;

import io.ubswitch.endpoint.Opcode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags of other tests that mean nothing to one. It does not offer them, but still parses them
 * in order to say why it refuses them.
 */
final class ForeignFlags {
    private final Map<String, String> reasonByFlag = new LinkedHashMap<>();

    ForeignFlags(Benchmark benchmark) {
        Benchmark.Subject subject = benchmark.subject();
        if (benchmark.opcode() != Opcode.ATOMIC) {
            add("is for atomic_bw and atomic_lat", "-A");
        }
        if (benchmark.isLatency()) {
            String reason = "is for bandwidth tests; a latency test has one message in flight";
            add(reason, "-B", "-J", "-T", "-l", "-Q", "--rate_limit");
        }
        if (subject != Benchmark.Subject.JETTY) {
            String reason = "is for the tests of Jetties";
            add(reason, "--mode", "--channels", "--ctp", "-B", "-J", "-l", "-Q", "--rate_limit");
        }
        if (subject == Benchmark.Subject.RPC || subject == Benchmark.Subject.CHANNEL) {
            add("is not for " + benchmark.label() + ", which uses RTP", "--transport");
        }
        if (subject == Benchmark.Subject.CHANNEL) {
            add("is not for a Memory Channel, whose queue has a fixed size", "-T");
        }
    }

    void hideIn(CommandSpec command) {
        for (String flag : reasonByFlag.keySet()) {
            OptionSpec offered = command.findOption(flag);
            command.remove(offered).addOption(offered.toBuilder().hidden(true).build());
        }
    }

    void refuseIn(CommandSpec command) {
        reasonByFlag.forEach((flag, reason) -> forbid(command, reason, flag));
    }

    private void add(String reason, String... flags) {
        List.of(flags).forEach(flag -> reasonByFlag.putIfAbsent(flag, reason));
    }
}
