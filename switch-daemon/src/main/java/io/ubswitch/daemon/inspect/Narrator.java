package io.ubswitch.daemon.inspect;

import static io.ubswitch.daemon.inspect.FrameSummary.npi;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.pipeline.RouteCompiler;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.forwarding.Tracer;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.observe.FrameAddress;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.route.Candidate;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts one frame's sightings, real or rehearsed, into words, stage by stage. It decides nothing:
 * each decision is read from what the forwarding code did to the frame.
 */
final class Narrator {
    private enum Stage {
        INGRESS,
        CLASSIFY,
        PARTITION,
        TTL,
        ROUTE,
        PATH,
        LANE,
        EGRESS,
        QUEUE,
        SEND
    }

    private final Tracer tracer;
    private final Sighting first;
    private final boolean isLive;
    private final Map<String, Object> json = Json.object();
    private final List<Map<String, Object>> steps = new ArrayList<>();

    /** The reason, if the frame was dropped before it had a port. */
    private final @Nullable DropReason earlyDrop;

    private Sighting previous;

    private Narrator(Tracer tracer, List<Sighting> journey, boolean isLive) {
        this.tracer = tracer;
        this.isLive = isLive;
        first = journey.getFirst();
        previous = first;
        Sighting last = journey.getLast();
        boolean hadPort = journey.stream().anyMatch(Narrator::isGivenAPort);
        earlyDrop = last.kind() == Sighting.Kind.DROPPED && !hadPort ? last.reason() : null;
    }

    static Map<String, Object> tell(Tracer tracer, List<Sighting> journey, boolean isLive) {
        var narrator = new Narrator(tracer, journey, isLive);
        for (Sighting sighting : journey) {
            narrator.tell(sighting);
            narrator.previous = sighting;
        }
        narrator.json.put("steps", narrator.steps);
        return narrator.json;
    }

    private static boolean isGivenAPort(Sighting sighting) {
        return sighting.kind() == Sighting.Kind.ROUTED && !sighting.port().isEmpty();
    }

    private void tell(Sighting sighting) {
        switch (sighting.kind()) {
            case RECEIVED -> received();
            case ROUTED -> {
                if (previous.kind() == Sighting.Kind.RECEIVED) {
                    routed(sighting);
                } else if (isGivenAPort(sighting)) {
                    step(Stage.PATH, "port %s failed; now %s", previous.port(), sighting.port());
                    steppedInValley(sighting);
                }
            }
            case KEPT -> {
                step(Stage.ROUTE, "the frame is for the switch itself");
                json.put("outcome", "local");
            }
            case QUEUED -> queued(sighting);
            case SENT -> sent(sighting);
            default -> dropped(sighting);
        }
    }

    private void received() {
        json.put("outcome", "waiting");
        if (first.port().isEmpty()) {
            step(Stage.INGRESS, "from the switch itself");
        } else {
            json.put("in", first.port());
            step(Stage.INGRESS, "port %s", first.port());
        }
        json.putAll(new FrameSummary(first).toJson());
    }

    private void routed(Sighting routed) {
        MemorySegment before = first.bytes();
        MemorySegment after = routed.bytes();
        int cfg = Lph.cfg(before, 0);
        boolean isIp = cfg == Cfg.IPV4 || cfg == Cfg.IPV6;
        if (!passes(Stage.CLASSIFY)) {
            return;
        }
        step(Stage.CLASSIFY, "%s", kindOf(cfg));
        if (!passes(Stage.PARTITION) || (earlyDrop == null && !isGivenAPort(routed))) {
            return;
        }
        if (!isIp) {
            step(Stage.PARTITION, "not checked: only IP frames carry an NPI");
        } else if (npi(before).equals(npi(after))) {
            step(Stage.PARTITION, "NPI %s may come in", npi(after));
        } else {
            step(Stage.PARTITION, "NPI %s becomes %s, which may come in", npi(before), npi(after));
        }
        if (passes(Stage.ROUTE)) {
            tracer.match(routed.routes(), first.ingress(), before)
                    .ifPresent(match -> matched(match, routed));
        }
    }

    private void matched(Tracer.Match match, Sighting routed) {
        String route = RouteCompiler.destinationOf(match.prefix()).toString();
        json.put("route", route);
        if (match.isManaged()) {
            json.put("origin", "manager");
        }
        String title = match.isManaged() ? "the fabric manager's route to " + route : route;
        if (isOutdated(match, routed)) {
            step(Stage.ROUTE, "matches %s, whose ports have changed since", title);
        } else {
            json.put("candidates", match.candidates().stream().map(Narrator::toJson).toList());
            step(
                    Stage.ROUTE,
                    "matches %s, via %s",
                    title,
                    match.candidates().stream()
                            .map(Narrator::describe)
                            .collect(Collectors.joining(", ")));
        }
        if (isGivenAPort(routed)) {
            choseAPath(match, routed);
            choseALane(routed);
        } else if (passes(Stage.PATH)) {
            step(Stage.PATH, "a port that leads up, as the ingress port does: a valley");
        }
    }

    /** A live frame is told of later, when its route's ports may be gone or be others. */
    private static boolean isOutdated(Tracer.Match match, Sighting routed) {
        List<String> ports = match.candidates().stream().map(Candidate::port).toList();
        return ports.contains("") || (isGivenAPort(routed) && !ports.contains(routed.port()));
    }

    private void choseAPath(Tracer.Match match, Sighting routed) {
        int rt = Lph.rt(first.bytes(), 0);
        List<String> eligible =
                match.candidates().stream()
                        .filter(Candidate::isEligible)
                        .map(Candidate::port)
                        .toList();
        String rule =
                (rt & Lph.RT_PER_PACKET) == 0
                        ? "by the flow's hash"
                        : match.isAdaptive() ? "by the shortest queue" : "each frame in turn";
        String choice =
                eligible.size() > 1
                        ? ", of %s: %s (RT %d)".formatted(String.join(", ", eligible), rule, rt)
                        : ", the only choice";
        step(
                Stage.PATH,
                "port %s%s%s",
                routed.port(),
                eligible.contains(routed.port()) ? choice : "",
                Lph.crdVl(routed.bytes(), 0) > Lph.crdVl(first.bytes(), 0)
                        ? "; a detour, after which it keeps to shortest paths"
                        : "");
    }

    private void choseALane(Sighting routed) {
        int mapped = Lph.vl(routed.bytes(), 0) - (int) routed.amount();
        if (mapped != Lph.vl(first.bytes(), 0)) {
            step(Stage.LANE, "the ingress port maps its SL or DSCP to VL %d", mapped);
        } else if (routed.amount() == 0) {
            step(Stage.LANE, "stays on VL %d", mapped);
        }
        steppedInValley(routed);
    }

    private void steppedInValley(Sighting routed) {
        if (routed.amount() > 0) {
            int lane = Lph.vl(routed.bytes(), 0);
            step(
                    Stage.LANE,
                    "moves from VL %d to VL %d in a valley: ports %s and %s both lead up",
                    lane - 1,
                    lane,
                    routed.ingress(),
                    routed.port());
        }
    }

    private void queued(Sighting queued) {
        mayLeave(queued.port());
        step(
                Stage.QUEUE,
                isLive ? "waits behind %d bytes of its lane%s" : "%d bytes wait at the port now%s",
                queued.amount(),
                changes(queued));
    }

    private void sent(Sighting sent) {
        if (previous.kind() != Sighting.Kind.QUEUED) {
            mayLeave(sent.port());
            step(Stage.QUEUE, isLive ? "did not have to wait" : "nothing waits at the port now");
        }
        int lane = Lph.vl(sent.bytes(), 0);
        step(Stage.SEND, "by port %s on VL %d%s%s", sent.port(), lane, after(sent), changes(sent));
        json.putAll(Json.object("outcome", "sent", "out", sent.port(), "vl", lane));
    }

    private void mayLeave(String port) {
        step(Stage.EGRESS, "port %s is up, and lets this partition, kind and size out", port);
    }

    private void dropped(Sighting drop) {
        DropReason reason = drop.reason();
        var frame = new FrameSummary(drop);
        Optional<String> detail =
                switch (reason) {
                    case MALFORMED -> frame.fault();
                    case NPI_DENIED ->
                            Optional.of(
                                    "NPI %s may not %s"
                                            .formatted(
                                                    npi(drop.bytes()),
                                                    earlyDrop == null ? "go out" : "come in"));
                    case NO_ROUTE ->
                            frame.address(FrameAddress.DESTINATION)
                                    .map(to -> "no route matches " + to);
                    case LANE_LIMIT ->
                            Optional.of("there is no lane above VL " + Lph.vl(drop.bytes(), 0));
                    default -> Optional.empty();
                };
        step(
                earlyDrop == null ? lateStageOf(reason) : earlyStageOf(reason),
                "dropped as %s%s%s%s",
                reason.label(),
                drop.port().isEmpty() ? "" : " at port " + drop.port(),
                after(drop),
                detail.map(text -> ": " + text).orElse(""));
        json.putAll(
                Json.object("outcome", "dropped", "port", drop.port(), "reason", reason.label()));
        json.putAll(Syndromes.toJson(reason.syndrome()));
        json.put("cause", reason.syndrome().cause());
        json.put("fix", reason.syndrome().remedy());
    }

    private boolean passes(Stage stage) {
        return earlyDrop == null || earlyStageOf(earlyDrop).compareTo(stage) > 0;
    }

    private static Stage earlyStageOf(DropReason reason) {
        return switch (reason) {
            case NPI_DENIED -> Stage.PARTITION;
            case TTL_EXPIRED -> Stage.TTL;
            case NO_ROUTE -> Stage.ROUTE;
            case LINK_DOWN, DETOUR_LIMIT -> Stage.PATH;
            case LANE_LIMIT -> Stage.LANE;
            default -> Stage.CLASSIFY;
        };
    }

    private static Stage lateStageOf(DropReason reason) {
        return reason == DropReason.QUEUE_FULL || reason == DropReason.QUEUE_TIMEOUT
                ? Stage.QUEUE
                : Stage.EGRESS;
    }

    private String after(Sighting sighting) {
        double micros = (sighting.timeNs() - first.timeNs()) / 1e3;
        return isLive ? String.format(Locale.ROOT, ", %.1f us after it came", micros) : "";
    }

    private String changes(Sighting sighting) {
        Sighting earlier = sighting.kind() == Sighting.Kind.SENT ? first : previous;
        List<String> changes = new FrameSummary(sighting).changesSince(new FrameSummary(earlier));
        return changes.isEmpty() ? "" : "; changed: " + String.join(", ", changes);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among our dependencies.
    private void step(Stage stage, String format, Object... values) {
        steps.add(
                Json.object(
                        "stage", stage.name().toLowerCase(Locale.ROOT),
                        "decision", String.format(Locale.ROOT, format, values)));
    }

    private static String kindOf(int cfg) {
        return switch (cfg) {
            case Cfg.CNA24 -> "routed by its 24-bit CNA";
            case Cfg.IPV4 -> "routed by its IPv4 address";
            case Cfg.IPV6 -> "routed by its IPv6 address";
            case Cfg.NEIGHBOUR -> "a message between neighbours";
            default -> "routed by its 16-bit CNA";
        };
    }

    private static String describe(Candidate path) {
        String weight = path.weight() == 1 ? "" : ", weight " + path.weight();
        return "%s (%s, cost %s%s)".formatted(path.port(), path.state(), path.cost(), weight);
    }

    private static Map<String, Object> toJson(Candidate path) {
        return Json.object(
                "port", path.port(),
                "state", path.state(),
                "cost", path.cost(),
                "weight", path.weight(),
                "eligible", path.isEligible());
    }
}
