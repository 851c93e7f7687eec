package io.ubswitch.perf.soak;

import io.ubswitch.cli.output.OutputFile;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.cli.Arguments;
import io.ubswitch.perf.soak.load.Site;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code ubperf soak}. */
@Command(
        name = "soak",
        description =
                "Runs a fabric under a verified load, with faults if asked, and fails on any"
                        + " violation.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  ubperf soak -D 1h --chaos --report soak.html --json > soak.json",
            "  ubperf soak --host cna=1,listen=9001,via=9000 \\",
            "              --host cna=2,listen=9003,via=9002"
        })
public final class SoakCommand implements Callable<Integer> {
    private static final int MAX_HOSTS = 8;
    private static final Duration MAX_DURATION = Duration.ofDays(30);

    /** Seconds, as for the other tests, or a time with its unit. */
    static final class Length implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("(?is).*(min|h)\\s*")) {
                return new Arguments.Seconds().convert(text);
            }
            long unit = text.matches("(?is).*h\\s*") ? 3600 : 60;
            long ns = new Arguments.Seconds().convert(text.replaceFirst("(?i)(min|h)\\s*$", ""));
            if (ns > MAX_DURATION.toNanos() / unit) {
                throw new TypeConversionException(
                        Values.quote(text) + " is too long; the most is 720h");
            }
            return ns * unit;
        }
    }

    static final class HostKeys implements ITypeConverter<Site> {
        @Override
        public Site convert(String text) {
            Map<String, String> keys = new LinkedHashMap<>();
            for (String pair : text.split(",", -1)) {
                String[] parts = pair.split("=", 2);
                if (parts.length < 2
                        || keys.put(parts[0].strip().toLowerCase(Locale.ROOT), parts[1].strip())
                                != null) {
                    throw new TypeConversionException(
                            Values.quote(pair)
                                    + " is not a new KEY=VALUE; write cna=1,listen=9001,via=9000");
                }
            }
            var site = new Site(keys);
            try {
                site.context();
            } catch (InvalidValueException | IllegalArgumentException wrong) {
                throw new TypeConversionException(wrong.getMessage());
            }
            if (!keys.containsKey("stream")
                    && !(keys.containsKey("listen") && keys.containsKey("via"))) {
                throw new TypeConversionException(
                        Values.quote(text) + " needs listen and via, or a stream");
            }
            return site;
        }
    }

    @Spec private CommandSpec command;

    @Option(
            names = {"-D", "--duration"},
            paramLabel = "TIME",
            converter = Length.class,
            description = "How long to run: seconds, or 20min or 1h. Default: 60.")
    private long durationNs = Duration.ofMinutes(1).toNanos();

    @Option(
            names = "--chaos",
            description = "Kill and pause processes, break links, and change the config meanwhile.")
    private boolean isChaos;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description =
                    "Chooses the requests and the faults. Default: a new one, which is printed.")
    private long seed = new SecureRandom().nextInt(1_000_000);

    @Option(
            names = "--host",
            paramLabel = "KEY=VALUE,...",
            converter = HostKeys.class,
            description =
                    "Load a running fabric from this place; give 2 to 8. The keys are cna, name,"
                            + " listen, via, stream, aeron-dir and key-file.")
    private List<Site> hosts = new ArrayList<>();

    @Option(
            names = "--rtp-only",
            description = "Leave out the transports that need a lossless fabric.")
    private boolean isRtpOnly;

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description = "Write the result as one HTML page.")
    private @Nullable Path report;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    private boolean isJson;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Settings settings = settings();
        PrintWriter err = command.commandLine().getErr();
        var tally = new Tally(durationNs);
        // A lab's close never returns once the JVM is ending, so the reports come first.
        try (OutputFile page = report == null ? null : new OutputFile(report);
                Lab shared = hosts.isEmpty() ? Lab.openInSharedMemory() : null;
                Lab lab = Lab.open();
                var ip = new IpLoad(tally);
                var _ = new Interruption()) {
            err.printf("Starting a soak of %s with seed %d%n", Outcome.clock(durationNs), seed);
            err.flush();
            Optional<Enclosure> enclosure =
                    shared == null ? Optional.empty() : enclose(lab, ip, err);
            Soak soak =
                    lab.onFreePorts(
                            free -> {
                                Testbed testbed =
                                        shared == null
                                                ? Testbed.onUsersFabric(settings, lab, tally)
                                                : Testbed.withOwnFabric(
                                                        settings,
                                                        lab,
                                                        free,
                                                        shared.directory().resolve("aeron"),
                                                        enclosure,
                                                        tally);
                                return new Soak(settings, testbed, ip, tally, Interruption::hasCome)
                                        .prepare();
                            });
            Outcome outcome;
            try (var _ = new Progress(settings, tally, err)) {
                outcome = soak.run();
            }
            print(outcome);
            if (page != null) {
                page.finishWith(Page.of(outcome));
            }
            return outcome.hasPassed() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    /** Empty where the system allows no namespace or no TUN device. */
    private Optional<Enclosure> enclose(Lab lab, IpLoad ip, PrintWriter err) throws IOException {
        Enclosure enclosure;
        try {
            enclosure = new Enclosure(lab);
        } catch (IOException refusal) {
            err.printf(
                    "Going on without tun and uboe ports, which need root, unshare, nsenter and ip:"
                            + " %s%n",
                    refusal.getMessage());
            err.flush();
            return Optional.empty();
        }
        ip.start(enclosure, seed);
        return Optional.of(enclosure);
    }

    private Settings settings() {
        if (durationNs <= 0) {
            throw Arguments.refusal(command, "-D must be more than 0");
        }
        if (!hosts.isEmpty()) {
            Arguments.forbid(
                    command, "needs a fabric of the soak's own; leave out --host", "--chaos");
            if (hosts.size() < 2 || hosts.size() > MAX_HOSTS) {
                throw Arguments.refusal(
                        command,
                        "give --host 2 to %d times, not %d".formatted(MAX_HOSTS, hosts.size()));
            }
            List<Integer> cnas =
                    hosts.stream()
                            .flatMap(host -> Stream.ofNullable(host.keys().get("cna")))
                            .map(Values::cna)
                            .toList();
            if (Set.copyOf(cnas).size() < cnas.size()) {
                throw Arguments.refusal(command, "two hosts have the same cna; give each its own");
            }
        }
        return new Settings(durationNs, seed, isChaos, isRtpOnly, List.copyOf(hosts));
    }

    private void print(Outcome outcome) {
        PrintWriter out = command.commandLine().getOut();
        if (isJson) {
            out.println(outcome.json());
        } else {
            outcome.print(out);
        }
        out.flush();
    }
}
