package io.ubswitch.daemon.inspect;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.PollingThread;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Takes sampled drops and link events from the forwarding threads. It sleeps until one comes. */
final class Collector implements AutoCloseable {
    private final Observatory observatory;
    private final RecentDrops drops;
    private final Consumer<Event> recorder;
    private final Poller poller = new Poller();
    private final PollingThread thread = new PollingThread("collector", poller, this::turn);

    Collector(Observatory observatory, RecentDrops drops, Consumer<Event> recorder)
            throws IOException {
        this.observatory = observatory;
        this.drops = drops;
        this.recorder = recorder;
    }

    void start() {
        observatory.onReport(poller::wake);
        thread.start();
    }

    /** Takes all that has been reported so far. Any thread may call it. */
    synchronized void collect() {
        WallClock clock = WallClock.of(observatory);
        long lost = observatory.takeReports(each -> take(clock.instant(each.timeNs()), each));
        if (lost > 0) {
            recorder.accept(
                    Event.now(
                            Event.Kind.RECORDER,
                            lost + " sampled drops or link events came too fast, and were lost",
                            "lost",
                            lost));
        }
    }

    @Override
    public void close() {
        thread.stop();
        collect();
        poller.close();
    }

    private void turn() {
        collect();
        poller.poll(Long.MAX_VALUE);
    }

    private void take(Instant time, Sighting sighting) {
        switch (sighting.kind()) {
            case LINK_UP -> recordLink(time, sighting, "up", "");
            case LINK_QUIET -> recordLink(time, sighting, "quiet", ": the peer is slow to answer");
            case LINK_DOWN ->
                    recordLink(time, sighting, "down", ": " + sighting.cause().description());
            default -> drops.add(time, sighting);
        }
    }

    private void recordLink(Instant time, Sighting sighting, String state, String why) {
        Map<String, Object> details = Json.object("port", sighting.port(), "state", state);
        if (sighting.kind() == Sighting.Kind.LINK_DOWN) {
            details.put("cause", sighting.cause().name().toLowerCase(Locale.ROOT));
        }
        String message = "port %s is %s%s".formatted(sighting.port(), state, why);
        recorder.accept(new Event(time, Event.Kind.LINK.label(), message, details));
    }
}
