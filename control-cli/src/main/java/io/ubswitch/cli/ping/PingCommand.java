package io.ubswitch.cli.ping;

import io.ubswitch.cli.command.DaemonCommand;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch ping}. The daemon times each round trip; the schedule is kept here. */
@Command(
        name = "ping",
        description = "Sends echo requests from the switch to an endpoint or another switch.",
        footer = "%nExample: ubswitch ping -c 3 -i 0.2 0x000202")
public final class PingCommand extends DaemonCommand {
    /** The daemon remembers no more than this. */
    private static final int MAX_UNANSWERED = 4096;

    private record Unanswered(long sequence, long deadlineNs) {}

    private final SequencedMap<Long, Unanswered> unansweredById = new LinkedHashMap<>();
    private final long startNs = System.nanoTime();

    @Mixin private Printer printer;

    @Parameters(paramLabel = "CNA", description = "The address that is to answer.")
    private String to = "";

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "Ends after this many; the default is to go on until Ctrl-C.")
    private long count = Long.MAX_VALUE;

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "The time between requests, from 0.001; the default is 1.")
    private Duration interval = Duration.ofSeconds(1);

    @Option(
            names = {"-W", "--timeout"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long to wait for each reply; the default is 2.")
    private Duration timeout = Duration.ofSeconds(2);

    @Option(
            names = {"-w", "--deadline"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "Ends after this time, whatever is still unanswered.")
    private @Nullable Duration deadline;

    @Option(
            names = {"-q", "--quiet"},
            description = "Prints no line for each request.")
    private boolean isQuiet;

    @Option(
            names = {"-s", "--size"},
            paramLabel = "BYTES",
            description = "The data in each direction, up to 8192; the default is 56.")
    private @Nullable String size;

    @Option(names = "--vl", paramLabel = "N", description = "The lane and SL; the default is 0.")
    private @Nullable String vl;

    @Option(
            names = "--lbf",
            paramLabel = "N",
            description = "The load balance factor, which picks the path; the default is 0.")
    private @Nullable String lbf;

    @Override
    protected void run(ControlClient daemon) throws IOException {
        if (count < 1) {
            throw usageError("the count is " + count + "; use 1 or more");
        }
        JsonObject first = send(daemon);
        if (first.has("dropped") && first.text("dropped").equals("no_route")) {
            throw new CommandException(
                    Syndrome.DROP_NO_ROUTE,
                    "this switch has no route to %s; add one with 'ubswitch route add %1$s --via PORT'"
                            .formatted(first.text("to")));
        }
        var report = new PingReport(printer, first, isQuiet);
        var onInterrupt = new Thread(() -> endEarly(report));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            report.begin();
            exchange(daemon, first, report);
        } finally {
            report.finish();
            forget(onInterrupt);
        }
        if (!report.hasReply()) {
            throw new CommandException(
                    Syndrome.PROBE_UNANSWERED,
                    "no reply from %s; try 'ubswitch traceroute %1$s', and see that each switch on the way has a route back to %s"
                            .formatted(first.text("to"), first.text("from")));
        }
    }

    private void exchange(ControlClient daemon, JsonObject first, PingReport report)
            throws IOException {
        var replies = new Replies(daemon, first);
        long sent = 1;
        onSent(sent, first, report);
        long firstSentNs = nowNs();
        long dueNs = firstSentNs + interval.toNanos();
        long endNs = deadline == null ? Long.MAX_VALUE : firstSentNs + deadline.toNanos();
        while ((sent < count || !unansweredById.isEmpty()) && nowNs() < endNs && printer.isRead()) {
            boolean maySend = sent < count && unansweredById.size() < MAX_UNANSWERED;
            if (maySend && nowNs() >= dueNs) {
                dueNs = Math.max(dueNs + interval.toNanos(), nowNs());
                onSent(++sent, send(daemon), report);
            }
            long askedNs = nowNs();
            long untilNs =
                    Math.min(sent < count && maySend ? dueNs : Long.MAX_VALUE, firstDeadlineNs());
            for (JsonObject reply : replies.await(Math.min(untilNs, endNs) - askedNs)) {
                onReply(reply, report);
            }
            // By the time of asking, so that a pause of this process loses no reply.
            while (firstDeadlineNs() <= askedNs) {
                report.lost(unansweredById.pollFirstEntry().getValue().sequence(), "timeout");
            }
        }
    }

    private JsonObject send(ControlClient daemon) throws IOException {
        return daemon.call(Request.PING, given("to", to, "size", size, "vl", vl, "lbf", lbf));
    }

    private void onSent(long sequence, JsonObject result, PingReport report) throws IOException {
        report.sent();
        if (result.has("dropped")) {
            report.lost(sequence, result.text("dropped"));
        } else {
            unansweredById.put(
                    result.number("id"), new Unanswered(sequence, nowNs() + timeout.toNanos()));
        }
    }

    private void onReply(JsonObject reply, PingReport report) throws IOException {
        Unanswered request = unansweredById.remove(reply.number("id"));
        if (request != null && reply.number("time_ns") > timeout.toNanos()) {
            report.lost(request.sequence(), "timeout");
        } else if (request != null) {
            report.replied(request.sequence(), reply.number("time_ns"));
        }
    }

    private long firstDeadlineNs() {
        return unansweredById.isEmpty()
                ? Long.MAX_VALUE
                : unansweredById.firstEntry().getValue().deadlineNs();
    }

    private long nowNs() {
        return System.nanoTime() - startNs;
    }

    /** Only a halt can give the exit code of a run that a signal has ended. */
    private static void endEarly(PingReport report) {
        try {
            report.finish();
            Runtime.getRuntime().halt(report.hasReply() ? ExitCode.OK : ExitCode.SOFTWARE);
        } catch (IOException _) {
            Runtime.getRuntime().halt(ExitCode.SOFTWARE);
        }
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // The hook is running, and ends the process.
        }
    }
}
