package io.ubswitch.cli.ping;

import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Reads the replies that reach a switch. Those to other clients are among them. */
final class Replies {
    private static final long NS_PER_MS = 1_000_000;

    /** A daemon that is stopping waits for the request in progress. */
    private static final long MAX_WAIT_MS = 100;

    private final ControlClient daemon;
    private long position;

    /** Starts with those that came after this result of a ping or a traceroute. */
    Replies(ControlClient daemon, JsonObject begun) {
        this.daemon = daemon;
        position = begun.number("position");
    }

    /** May return none before the time is up. */
    List<JsonObject> await(long waitNs) throws IOException {
        long waitMs = Math.clamp(Math.ceilDiv(waitNs, NS_PER_MS), 0, MAX_WAIT_MS);
        JsonObject page =
                daemon.call(Request.REPLIES, Json.object("position", position, "wait_ms", waitMs));
        position = page.number("position");
        return page.objects("replies");
    }

    static String inMs(long timeNs) {
        return String.format(Locale.ROOT, "%.3f", (double) timeNs / NS_PER_MS);
    }
}
