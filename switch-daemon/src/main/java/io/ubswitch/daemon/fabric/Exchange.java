package io.ubswitch.daemon.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.dataplane.MessageQueues;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.fabric.shell.Gateway;
import io.ubswitch.management.message.ManagementFrames;
import io.ubswitch.management.message.ScanPacket;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Both ends of the control request by which another process talks to the fabric. */
public final class Exchange {
    private static final int MAX_WAIT_MS = 500;
    private static final long NS_PER_MS = 1_000_000;

    private Exchange() {}

    /** The client's end. It is of no more use once the daemon has gone. */
    public static Gateway through(ControlClient daemon) throws IOException {
        long queue = daemon.call(Request.FABRIC_EXCHANGE, Map.of()).number("queue");
        var frames = new ManagementFrames();
        return (requests, waitNs) -> {
            long waitMs = Math.clamp(Math.ceilDiv(waitNs, NS_PER_MS), 0, MAX_WAIT_MS);
            Map<String, Object> arguments =
                    Json.object(
                            "queue", queue, "frames", toHex(requests, frames), "wait_ms", waitMs);
            return fromHex(daemon.call(Request.FABRIC_EXCHANGE, arguments).texts("frames"), frames);
        };
    }

    /** The daemon's end. A request without a queue only asks for one. */
    public static Map<String, Object> serve(MessageQueues queues, JsonObject arguments)
            throws IOException {
        if (!arguments.has("queue")) {
            return Json.object("queue", queues.open());
        }
        int queue = Values.integer(arguments.text("queue"), 1, MessageQueues.MAX_QUEUE);
        int waitMs = Values.integer(arguments.text("wait_ms"), 0, MAX_WAIT_MS);
        var frames = new ManagementFrames();
        List<ScanPacket> requests = fromHex(arguments.texts("frames"), frames);
        try {
            return Json.object(
                    "frames", toHex(queues.exchange(queue, requests, waitMs * NS_PER_MS), frames));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the daemon is stopping");
        }
    }

    private static List<String> toHex(List<ScanPacket> packets, ManagementFrames frames) {
        return packets.stream()
                .map(packet -> HexFormat.of().formatHex(frames.write(packet).toArray(JAVA_BYTE)))
                .toList();
    }

    private static List<ScanPacket> fromHex(List<String> texts, ManagementFrames frames) {
        if (texts.size() > Gateway.MAX_PACKETS) {
            throw new InvalidValueException(
                    "an exchange takes at most " + Gateway.MAX_PACKETS + " frames");
        }
        List<ScanPacket> packets = new ArrayList<>();
        for (String text : texts) {
            boolean isHex = text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit);
            ScanPacket packet =
                    isHex
                            ? frames.readScan(MemorySegment.ofArray(HexFormat.of().parseHex(text)))
                            : null;
            if (packet == null) {
                throw new InvalidValueException(text, "is not an enumeration frame in hexadecimal");
            }
            packets.add(packet);
        }
        return packets;
    }
}
