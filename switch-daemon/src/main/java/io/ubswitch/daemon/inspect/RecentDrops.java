package io.ubswitch.daemon.inspect;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.observe.Sampler;
import io.ubswitch.forwarding.observe.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** The last sampled drops of each port and reason, so that a flood of one hides no other. */
final class RecentDrops {
    static final int MAX_STREAMS = 1024;

    /** Sparser than the samples, so that a flood takes weeks to fill the flight recorder. */
    private static final Duration RECORDING_INTERVAL = Duration.ofSeconds(10);

    private record Key(String port, DropReason reason) {}

    private record Drop(Instant time, Sighting sighting) {}

    private record Stream(Deque<Drop> drops, Sampler forRecorder) {}

    private final Consumer<Event> recorder;

    /** The one that has been quiet longest is first. */
    private final LinkedHashMap<Key, Stream> streams = new LinkedHashMap<>();

    RecentDrops(Consumer<Event> recorder) {
        this.recorder = recorder;
    }

    synchronized void add(Instant time, Sighting sighting) {
        var key = new Key(sighting.port(), sighting.reason());
        Stream stream = streams.get(key);
        if (stream == null) {
            stream = new Stream(new ArrayDeque<>(), new Sampler(1, RECORDING_INTERVAL.toNanos()));
        }
        streams.putLast(key, stream);
        if (streams.size() > MAX_STREAMS) {
            streams.pollFirstEntry();
        }
        var drop = new Drop(time, sighting.kept());
        stream.drops.add(drop);
        if (stream.drops.size() > Sampler.BURST) {
            stream.drops.remove();
        }
        if (stream.forRecorder.picks(0, sighting.timeNs())) {
            recorder.accept(toEvent(drop));
        }
    }

    synchronized List<String> ports() {
        return streams.keySet().stream().map(Key::port).toList();
    }

    /** The last so many of each port and reason that passes the filter, oldest first. */
    List<Event> last(int count, BiPredicate<String, DropReason> filter) {
        List<Drop> drops;
        synchronized (this) {
            drops =
                    streams.entrySet().stream()
                            .filter(each -> filter.test(each.getKey().port, each.getKey().reason))
                            .flatMap(each -> each.getValue().drops.reversed().stream().limit(count))
                            .toList();
        }
        return drops.stream()
                .sorted(Comparator.comparingLong(drop -> drop.sighting.timeNs()))
                .map(RecentDrops::toEvent)
                .toList();
    }

    private static Event toEvent(Drop drop) {
        Sighting sighting = drop.sighting;
        DropReason reason = sighting.reason();
        var frame = new FrameSummary(sighting);
        Map<String, Object> details = Json.object("port", sighting.port());
        if (!sighting.ingress().isEmpty()) {
            details.put("in", sighting.ingress());
        }
        details.put("reason", reason.label());
        details.putAll(Syndromes.toJson(reason.syndrome()));
        details.put("total", sighting.amount());
        details.putAll(frame.toJson());
        frame.fault()
                .filter(_ -> reason == DropReason.MALFORMED)
                .ifPresent(fault -> details.put("fault", fault));
        return new Event(
                drop.time,
                Event.Kind.DROP.label(),
                "port %s dropped a frame as %s (%d so far): %s"
                        .formatted(
                                sighting.port(), reason.label(), sighting.amount(), frame.line()),
                details);
    }
}
