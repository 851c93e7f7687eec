package io.ubswitch.cli.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.output.Text;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.endpoint.Event;
import io.ubswitch.status.Syndrome;
import java.io.PrintWriter;
import java.lang.foreign.MemorySegment;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/**
 * What a host prints: how to reach it on standard output, and then its log on standard error. As
 * JSON, all goes to standard output, an object to a line.
 */
final class HostLog {
    private static final int MAX_FAULTS_PER_SECOND = 20;
    private static final int SHOWN_BYTES = 200;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean isJson;
    private final boolean isQuiet;
    private long secondStartNs = System.nanoTime();
    private long faultsThisSecond;

    HostLog(CommandLine command, boolean isJson, boolean isQuiet) {
        out = command.getOut();
        err = command.getErr();
        this.isJson = isJson;
        this.isQuiet = isQuiet;
    }

    /** As JSON, the first line is always the one that says that the host is ready. */
    void awaitingAddress() {
        if (!isJson) {
            err.println("No --cna was given; waiting for a fabric manager to give one.");
            err.flush();
        }
    }

    void ready(int cna, String name, Storage storage, boolean hasToken) {
        String host = Values.formatCna(cna);
        long bytes = storage.memory().byteSize();
        if (isJson) {
            var json =
                    Json.object(
                            "cna",
                            host,
                            "segment",
                            name,
                            "bytes",
                            bytes,
                            "writable",
                            storage.isWritable(),
                            "durable",
                            storage.isDurable());
            Optional.ofNullable(storage.file())
                    .ifPresent(file -> json.put("file", file.toString()));
            write("ready", json, "");
            return;
        }
        out.printf(
                "Host %s serves %s of %s as %s, %s, and echoes messages.%n",
                host,
                Text.size(bytes),
                storage.file() == null ? "memory" : storage.file(),
                Values.quote(name),
                storage.isDurable()
                        ? "writable and durable"
                        : storage.isWritable() ? "writable" : "read-only");
        out.println(
                hasToken ? "Peers need its token." : "It has no token, so any peer may use it.");
        out.println("Reach it from another port, adding that port's --cna, --listen and --via:");
        String token = hasToken ? " --token-file FILE" : "";
        String segment = name.equals(SegmentName.USUAL) ? "" : " --segment " + Text.forShell(name);
        out.println("  ubswitch send " + host + " hello" + token);
        if (storage.isWritable()) {
            out.println("  ubswitch write " + host + " hello" + segment + token);
            out.println("  ubswitch copy FILE " + host + segment + token);
        }
        out.println("  ubswitch read " + host + " --output FILE" + segment + token);
        out.flush();
    }

    void message(int peer, MemorySegment message) {
        if (isQuiet) {
            return;
        }
        long bytes = message.byteSize();
        var json = Json.object("peer", Values.formatCna(peer), "bytes", bytes);
        if (isJson) {
            json.putAll(Text.toJson(message.toArray(JAVA_BYTE)));
        }
        String start =
                Text.escape(message.asSlice(0, Math.min(bytes, SHOWN_BYTES)).toArray(JAVA_BYTE));
        write(
                "message",
                json,
                "message of %s from %s: %s%s"
                        .formatted(
                                Text.size(bytes),
                                Values.formatCna(peer),
                                start,
                                bytes > SHOWN_BYTES ? "..." : ""));
    }

    void event(Event event) {
        fault(
                event.kind().name().toLowerCase(Locale.ROOT),
                event.peerCna(),
                event.syndrome(),
                event.toString());
    }

    void echoLost(int peer, Syndrome cause) {
        fault(
                "echo_lost",
                peer,
                cause,
                "no echo for " + Values.formatCna(peer) + ": " + cause.describe());
    }

    /** Tells how many faults were left out, once their second is over. */
    void catchUp() {
        if (System.nanoTime() - secondStartNs >= TimeUnit.SECONDS.toNanos(1)) {
            endSecond();
        }
    }

    void stopped() {
        endSecond();
        write("stopped", Map.of(), "stopped");
    }

    private void fault(String kind, int peer, Syndrome cause, String text) {
        catchUp();
        if (++faultsThisSecond <= MAX_FAULTS_PER_SECOND) {
            var json = peer == 0 ? Json.object() : Json.object("peer", Values.formatCna(peer));
            json.putAll(Syndromes.toJson(cause));
            json.put("detail", text);
            write(kind, json, text);
        }
    }

    private void endSecond() {
        long leftOut = faultsThisSecond - MAX_FAULTS_PER_SECOND;
        if (leftOut > 0) {
            write("left_out", Map.of("count", leftOut), leftOut + " more faults are not shown");
        }
        secondStartNs = System.nanoTime();
        faultsThisSecond = 0;
    }

    private void write(String kind, Map<String, Object> members, String text) {
        String time = TIME.format(OffsetDateTime.now(ZoneId.systemDefault()));
        if (isJson) {
            var json = Json.object("event", kind, "time", time);
            json.putAll(members);
            out.println(new String(Json.toBytes(json), UTF_8));
            out.flush();
        } else {
            err.println(time + " " + text);
            err.flush();
        }
    }
}
