package io.ubswitch.cli.ping;

import static io.ubswitch.cli.ping.Replies.inMs;

import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What a ping prints. Ctrl-C finishes it from another thread, and nothing follows the summary. */
final class PingReport {
    private final Printer printer;
    private final boolean isQuiet;
    private final String from;
    private final String to;
    private final long size;
    private final long startNs = System.nanoTime();
    private final LongSummaryStatistics timesNs = new LongSummaryStatistics();
    private double sumOfSquares;
    private long sent;
    private boolean isFinished;

    PingReport(Printer printer, JsonObject firstPing, boolean isQuiet) {
        this.printer = printer;
        this.isQuiet = isQuiet;
        from = firstPing.text("from");
        to = firstPing.text("to");
        size = firstPing.number("size");
    }

    synchronized void begin() throws IOException {
        if (!printer.isJson()) {
            print(Map.of(), "PING %s from %s: %s data bytes".formatted(to, from, size));
        }
    }

    synchronized void sent() {
        sent++;
    }

    synchronized void replied(long sequence, long timeNs) throws IOException {
        timesNs.accept(timeNs);
        sumOfSquares += (double) timeNs * timeNs;
        printProbe(
                Json.object("seq", sequence, "status", "ok", "bytes", size, "time_ns", timeNs),
                "%s bytes from %s: seq=%s time=%s ms".formatted(size, to, sequence, inMs(timeNs)));
    }

    synchronized void lost(long sequence, String reason) throws IOException {
        printProbe(
                Json.object("seq", sequence, "status", reason),
                "no reply from %s: seq=%s %s".formatted(to, sequence, reason));
    }

    synchronized boolean hasReply() {
        return timesNs.getCount() > 0;
    }

    synchronized void finish() throws IOException {
        long received = timesNs.getCount();
        var lossPercent =
                BigDecimal.valueOf(100 * (sent - received))
                        .divide(BigDecimal.valueOf(Math.max(1, sent)), new MathContext(6));
        Map<String, Object> json =
                Json.object(
                        "to",
                        to,
                        "from",
                        from,
                        "transmitted",
                        sent,
                        "received",
                        received,
                        "loss_percent",
                        lossPercent.doubleValue());
        String text =
                "\n--- %s ping statistics ---\n%s packets transmitted, %s received, %s%% packet loss, time %sms"
                        .formatted(
                                to,
                                sent,
                                received,
                                lossPercent.toPlainString(),
                                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs));
        if (received > 0) {
            double mean = timesNs.getAverage();
            long meanNs = Math.round(mean);
            long deviationNs =
                    Math.round(Math.sqrt(Math.max(0, sumOfSquares / received - mean * mean)));
            json.putAll(
                    Json.object(
                            "min_ns",
                            timesNs.getMin(),
                            "avg_ns",
                            meanNs,
                            "max_ns",
                            timesNs.getMax(),
                            "mdev_ns",
                            deviationNs));
            text +=
                    "\nrtt min/avg/max/mdev = %s/%s/%s/%s ms"
                            .formatted(
                                    inMs(timesNs.getMin()),
                                    inMs(meanNs),
                                    inMs(timesNs.getMax()),
                                    inMs(deviationNs));
        }
        print(json, text);
        isFinished = true;
    }

    private void printProbe(Map<String, Object> json, String line) throws IOException {
        if (!isQuiet) {
            print(json, line);
        }
    }

    private void print(Map<String, Object> json, String line) throws IOException {
        if (!isFinished) {
            printer.print(json, () -> line + "\n");
        }
    }
}
