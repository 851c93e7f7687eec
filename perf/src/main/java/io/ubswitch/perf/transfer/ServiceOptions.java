package io.ubswitch.perf.transfer;

import static io.ubswitch.perf.cli.Arguments.forbid;
import static io.ubswitch.perf.cli.Arguments.inRange;
import static io.ubswitch.perf.cli.Arguments.refusal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ubswitch.config.Values;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that choose transport, service mode and congestion control. */
final class ServiceOptions {
    private static final String CONTROL_FLAG = "--cc";
    private static final Map<String, IntFunction<CongestionControl>> CONTROLS =
            Map.of(
                    "none", CongestionControl::none,
                    "ldcp", CongestionControl::ldcp,
                    "caqm", CongestionControl::caqm,
                    "dcqcn", CongestionControl::dcqcn,
                    "fecn-rtt", CongestionControl::fecnRtt);

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            description = "rtp, ctp, utp or bypass. Default: rtp, or bypass for loads and stores.")
    private @Nullable String transport;

    @Option(names = "--ctp", description = "The same as --transport ctp.")
    private boolean isCtp;

    @Option(
            names = "--mode",
            paramLabel = "NAME",
            description = "The service mode: roi, rot, rol or uno. Default: roi, or uno over utp.")
    private @Nullable String mode;

    @Option(
            names = "--channels",
            paramLabel = "N",
            description = "The RTP channels that share the requests. Default: 1.")
    private int channels = 1;

    @Option(
            names = CONTROL_FLAG,
            paramLabel = "NAME",
            description =
                    "This side's congestion control: none, ldcp, caqm, dcqcn or fecn-rtt. Default:"
                            + " the library's.")
    private @Nullable String control;

    @Option(
            names = {"-A", "--atomic_type"},
            paramLabel = "TYPE",
            description =
                    "Atomic tests: faa (fetch and add) or cas (compare and swap). Default: faa.")
    private String atomic = "faa";

    Carriage carriage(Benchmark benchmark) {
        boolean isLoadStore = benchmark.subject() == Benchmark.Subject.LOAD_STORE;
        String typed = requireNonNullElse(transport, isLoadStore ? "bypass" : "rtp");
        if (isCtp) {
            forbid(command, "and --ctp both choose the transport; give one of them", "--transport");
        }
        var chosen =
                isCtp
                        ? TransportMode.CTP
                        : TransportMode.valueOf(
                                name("--transport", typed, "rtp", "ctp", "utp", "bypass")
                                        .toUpperCase(Locale.ROOT));
        String usualMode = chosen == TransportMode.UTP ? "uno" : "roi";
        var carriage =
                new Carriage(
                        chosen,
                        ServiceMode.valueOf(
                                name(
                                                "--mode",
                                                mode == null ? usualMode : mode,
                                                "roi",
                                                "rot",
                                                "rol",
                                                "uno")
                                        .toUpperCase(Locale.ROOT)),
                        (int) inRange(command, "--channels", channels, 1, Carriage.MAX_CHANNELS),
                        name("-A", atomic, "faa", "cas").equals("cas"));
        String objection = carriage.objectionTo(benchmark);
        if (objection != null) {
            throw refusal(command, objection);
        }
        return carriage;
    }

    /** What gives a context this side's congestion control. */
    UnaryOperator<ContextBuilder> tuning() {
        if (control == null) {
            return UnaryOperator.identity();
        }
        var maker =
                requireNonNull(
                        CONTROLS.get(
                                name(
                                        CONTROL_FLAG,
                                        control,
                                        "none",
                                        "ldcp",
                                        "caqm",
                                        "dcqcn",
                                        "fecn-rtt")));
        return context -> context.congestionControl(maker);
    }

    /** The flags that give a server the same. */
    List<String> serverFlags() {
        return control == null ? List.of() : List.of(CONTROL_FLAG, control);
    }

    private String name(String flag, String typed, String... names) {
        String name = typed.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        if (!List.of(names).contains(name)) {
            throw refusal(
                    command,
                    "%s %s is unknown; use %s"
                            .formatted(flag, Values.quote(typed), String.join(", ", names)));
        }
        return name;
    }
}
