package io.ubswitch.forwarding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.observe.FrameAddress;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.observe.Sighting.Kind;
import io.ubswitch.forwarding.route.Candidate;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a copy of a frame through the code that forwards, with a router of its own, so that nothing
 * is sent or counted and no frame's turn is taken. It is for one task on the thread of the {@link
 * LocalNode}, during which the ports stay as they are. An empty port name is the switch itself.
 */
public final class Tracer {
    /** The route that a frame matches, and how its paths stand now. */
    public record Match(
            Prefix prefix, List<Candidate> candidates, boolean isAdaptive, boolean isManaged) {}

    private final SharedState shared;
    private final SwitchPort[] ports;
    private final Router router;
    private final Predicate<Prefix> isManaged;

    Tracer(SharedState shared, Predicate<Prefix> isManaged) {
        this.isManaged = isManaged;
        this.shared = shared;
        ports = shared.ports;
        router = new Router(shared.settings, shared);
    }

    /** What a live trace would see of this frame, if it came now and nothing stood in its way. */
    public List<Sighting> rehearse(String ingress, MemorySegment given) {
        var journey = new Journey(ingress, MemorySegment.ofArray(given.toArray(JAVA_BYTE)));
        MemorySegment frame = journey.frame;
        int length = (int) frame.byteSize();
        int input = numberOf(ingress);
        boolean isWhole = length >= Lph.LENGTH && Lph.frameLength(frame, 0) == length;
        if (isWhole && input < ports.length && !ports[input].settings().hasCredits()) {
            SwitchPort.forgetDetours(frame, 0, Lph.vl(frame, 0));
        }
        journey.add(Kind.RECEIVED, ingress, null, 0);
        if (!isWhole) {
            return journey.add(Kind.DROPPED, ingress, DropReason.MALFORMED, 0);
        }
        router.beginBatch();
        int verdict = router.route(frame, 0, length, input);
        if (Verdict.isPort(verdict)) {
            int laneSteps = router.isValley(input, verdict) ? 1 : 0;
            journey.add(Kind.ROUTED, ports[verdict].name(), router.routes(), laneSteps);
            return leave(journey, ports[verdict]);
        }
        journey.add(Kind.ROUTED, "", router.routes(), 0);
        return verdict == Verdict.LOCAL
                ? journey.add(Kind.KEPT, ingress, null, 0)
                : journey.add(Kind.DROPPED, ingress, Verdict.reason(verdict), 0);
    }

    public Optional<Match> match(RouteTable routes, String ingress, MemorySegment frame) {
        return FrameAddress.DESTINATION
                .of(frame)
                .flatMap(routes::match)
                .map(
                        route ->
                                new Match(
                                        route.prefix(),
                                        router.explain(route.paths(), numberOf(ingress), frame),
                                        shared.settings.isAdaptive(),
                                        isManaged.test(route.prefix())));
    }

    /** Why a real frame might fare worse than the rehearsed one. */
    public Optional<String> caveat(List<Sighting> journey) {
        String ingress = journey.getFirst().port();
        if (numberOf(ingress) < ports.length && !ports[numberOf(ingress)].isUp()) {
            return Optional.of("port " + ingress + " is down, so no frame comes in by it now");
        }
        Sighting last = journey.getLast();
        return last.kind() == Kind.SENT ? hazardAt(last.port()) : Optional.empty();
    }

    private Optional<String> hazardAt(String name) {
        SwitchPort port = ports[numberOf(name)];
        if (port.injectsFaults()) {
            return Optional.of("faults are being injected at port " + name);
        }
        long room = port.settings().queues().limitBytes() - queuedAt(port);
        return room < Lph.MAX_FRAME_LENGTH
                ? Optional.of(
                        "port %s holds as much as its queue-limit, so a frame without credit may be dropped as queue_full"
                                .formatted(name))
                : Optional.empty();
    }

    private static List<Sighting> leave(Journey journey, SwitchPort egress) {
        MemorySegment leaving = MemorySegment.ofArray(journey.frame.toArray(JAVA_BYTE));
        DropReason refusal = egress.rehearse(leaving);
        if (refusal != null) {
            return journey.add(Kind.DROPPED, egress.name(), refusal, 0);
        }
        long queuedBytes = queuedAt(egress);
        if (queuedBytes > 0) {
            journey.add(Kind.QUEUED, egress.name(), null, queuedBytes);
        }
        journey.frame.copyFrom(leaving);
        return journey.add(Kind.SENT, egress.name(), null, 0);
    }

    private static long queuedAt(SwitchPort port) {
        return port.counters().get(PortCounter.QUEUED_BYTES);
    }

    /** The switch itself counts as the input after the last port. */
    private int numberOf(String name) {
        int number = 0;
        while (number < ports.length && (name.isEmpty() || !ports[number].name().equals(name))) {
            number++;
        }
        return number;
    }

    private record Journey(String ingress, MemorySegment frame, List<Sighting> sightings) {
        Journey(String ingress, MemorySegment frame) {
            this(ingress, frame, new ArrayList<>());
        }

        List<Sighting> add(Kind kind, String port, @Nullable Object detail, long amount) {
            int length = (int) frame.byteSize();
            sightings.add(
                    new Sighting(kind, 0, port, ingress, length, frame, detail, amount).kept());
            return sightings;
        }
    }
}
