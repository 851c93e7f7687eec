package io.ubswitch.daemon.inspect;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.daemon.control.Caller;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.Commands;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.recorder.Event;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.observe.Sampler;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.observe.Watch;
import io.ubswitch.wire.link.Lph;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The requests behind trace, drops and capture. */
public final class Inspection implements Closeable {
    /** A frame to trace, and the port that it comes in by: empty for the switch itself. */
    public record Probe(String ingress, MemorySegment frame) {}

    /** Makes the frame of a flow that is described as for a traceroute. */
    public interface Flows {
        Probe describedBy(JsonObject arguments) throws IOException;
    }

    private final Dataplane dataplane;
    private final Observatory observatory;
    private final RecentDrops drops;
    private final Collector collector;
    private final Watches watches;

    public Inspection(Dataplane dataplane, Consumer<Event> recorder) throws IOException {
        this.dataplane = dataplane;
        observatory = dataplane.observatory();
        drops = new RecentDrops(recorder);
        watches = new Watches(observatory, recorder);
        collector = new Collector(observatory, drops, recorder);
        collector.start();
    }

    public void addTo(Commands commands, Flows flows) {
        commands.on(
                Request.TRACE,
                arguments ->
                        trace(
                                arguments.has("frame")
                                        ? givenInHex(arguments)
                                        : flows.describedBy(arguments)));
        commands.on(Request.DROPS, this::drops);
        commands.on(Request.TRACE_LIVE, this::traceLive);
        commands.on(Request.CAPTURE, this::capture);
        commands.on(Request.WATCH_READ, watches::read);
    }

    /** Comes after the dataplane's end, so that its last drops and link events are recorded. */
    @Override
    public void close() {
        collector.close();
    }

    private Map<String, Object> trace(Probe probe) {
        return dataplane.withTracer(
                tracer -> {
                    List<Sighting> journey = tracer.rehearse(probe.ingress(), probe.frame());
                    Map<String, Object> trace = Narrator.tell(tracer, journey, false);
                    tracer.caveat(journey).ifPresent(caveat -> trace.put("note", caveat));
                    return trace;
                });
    }

    private Probe givenInHex(JsonObject arguments) throws CommandException {
        String hex = arguments.text("frame");
        if (hex.length() > 2 * Lph.MAX_FRAME_LENGTH) {
            throw new InvalidValueException(
                    "the frame is too long; the longest has " + Lph.MAX_FRAME_LENGTH + " bytes");
        } else if (hex.length() % 2 != 0 || !hex.chars().allMatch(HexFormat::isHexDigit)) {
            throw new InvalidValueException(hex, "is not a frame; give whole bytes in hex");
        }
        return new Probe(
                WatchPlans.port(arguments.text("in"), portNames()),
                MemorySegment.ofArray(HexFormat.of().parseHex(hex)));
    }

    private Map<String, Object> drops(JsonObject arguments) throws CommandException {
        collector.collect();
        Set<String> known = portNames();
        known.addAll(drops.ports()); // Samples outlast their port.
        Set<String> ports = WatchPlans.ports(arguments, known);
        List<DropReason> reasons =
                WatchPlans.texts(arguments, "reasons").stream().map(Inspection::reason).toList();
        int count = WatchPlans.number(arguments, "count", 1, Sampler.BURST, Sampler.BURST);
        List<Event> recent =
                drops.last(
                        count,
                        (port, reason) ->
                                (ports.isEmpty() || ports.contains(port))
                                        && (reasons.isEmpty() || reasons.contains(reason)));
        return Json.object("drops", recent.stream().map(Event::toJson).toList());
    }

    private Map<String, Object> traceLive(JsonObject arguments, Caller caller) throws IOException {
        WallClock clock = WallClock.of(observatory);
        var viewer =
                new LiveTrace(
                        journey -> {
                            String time = clock.instant(journey.getFirst().timeNs()).toString();
                            Map<String, Object> trace = Json.object("time", time);
                            trace.putAll(
                                    dataplane.withTracer(
                                            tracer -> Narrator.tell(tracer, journey, true)));
                            return trace;
                        });
        return watches.begin(caller, WatchPlans.liveTrace(arguments, portNames()), viewer);
    }

    private Map<String, Object> capture(JsonObject arguments, Caller caller) throws IOException {
        Set<String> ports = portNames();
        Watch.Plan plan = WatchPlans.capture(arguments, ports);
        if (!plan.filter().ports().isEmpty()) {
            ports.retainAll(plan.filter().ports());
        }
        return watches.begin(
                caller, plan, new Capture(ports, plan.snapBytes(), WallClock.of(observatory)));
    }

    private Set<String> portNames() {
        return dataplane.ports().stream()
                .map(PortStatus::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static DropReason reason(String typed) {
        String label = typed.strip().toLowerCase(Locale.ROOT).replace('-', '_');
        List<String> labels = Arrays.stream(DropReason.values()).map(DropReason::label).toList();
        if (!labels.contains(label)) {
            throw new InvalidValueException(
                    typed, "is not a reason for a drop; use " + String.join(", ", labels));
        }
        return DropReason.values()[labels.indexOf(label)];
    }
}
