package io.ubswitch.lab.up;

import static java.util.Objects.requireNonNull;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.up.Wiring.Box;
import io.ubswitch.lab.up.Wiring.End;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts, slows and restores the links of a lab, and remembers how each is. */
final class Links {
    private final Wiring wiring;
    private final Plan plan;
    private final Map<String, RunningSwitch> switches;
    private final Map<Port, Cable> cables = new HashMap<>();
    private final Map<End, Shaping> changed = new HashMap<>();

    Links(Wiring wiring, Map<String, RunningSwitch> switches) {
        this.wiring = wiring;
        this.switches = switches;
        plan = wiring.plan();
        for (Cable cable : plan.cables()) {
            cables.put(cable.one(), cable);
            cables.put(cable.other(), cable);
        }
    }

    /** Returns the links that it changed. */
    List<Cable> change(LabRequest.ChangeLinks request) throws IOException {
        Set<Integer> nodes =
                new HashSet<>(List.of(nodeNamed(request.one()), nodeNamed(request.other())));
        List<Cable> between =
                plan.cables().stream().filter(cable -> nodes.equals(nodesOf(cable))).toList();
        if (between.isEmpty()) {
            throw new CommandException(
                    Syndrome.VALUE_INVALID,
                    "no link joins %s and %s; name two neighbours"
                            .formatted(Values.quote(request.one()), Values.quote(request.other())));
        }
        change(
                between.stream().flatMap(cable -> Stream.of(cable.one(), cable.other())).toList(),
                request.kind(),
                request.bitsPerSecond());
        return between;
    }

    void apply(LinkEvent event) throws IOException {
        Port far = requireNonNull(cables.get(event.port())).opposite(event.port());
        change(
                event.kind() == LinkEvent.Kind.SLOW_ONE_WAY
                        ? List.of(event.port())
                        : List.of(event.port(), far),
                event.kind(),
                Shaping.paced(event.bitsPerSecond()));
    }

    /** The one or two that switches have. */
    List<End> endsOf(Cable cable) {
        return endsAt(List.of(cable.one(), cable.other()));
    }

    synchronized Shaping shapingOf(End end) {
        return changed.getOrDefault(end, Shaping.of(end));
    }

    /** A switch that has stopped does not keep the other end from changing. */
    private synchronized void change(List<Port> ports, LinkEvent.Kind kind, long bitsPerSecond)
            throws IOException {
        IOException failure = null;
        for (End end : endsAt(ports)) {
            Shaping next =
                    switch (kind) {
                        case CUT -> shapingOf(end).cut();
                        case SLOW, SLOW_ONE_WAY -> shapingOf(end).at(bitsPerSecond);
                        case RESTORE -> Shaping.of(end);
                    };
            try {
                requireNonNull(switches.get(end.switchName()))
                        .commit(List.of(next.editOf(end.name())));
                changed.put(end, next);
            } catch (IOException e) {
                failure =
                        new IOException(
                                "%s's end of the link is as it was: %s"
                                        .formatted(end.switchName(), e.getMessage()),
                                e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private List<End> endsAt(List<Port> ports) {
        return ports.stream().flatMap(port -> wiring.endAt(port).stream()).toList();
    }

    private static Set<Integer> nodesOf(Cable cable) {
        return new HashSet<>(List.of(cable.one().node(), cable.other().node()));
    }

    /** A host's own switch stands for the host. */
    private int nodeNamed(String name) throws CommandException {
        return IntStream.concat(
                        IntStream.range(0, plan.nodes().size())
                                .filter(node -> plan.nameOf(node).equals(name)),
                        wiring.boxes().stream()
                                .filter(box -> box.name().equals(name))
                                .mapToInt(Box::node))
                .findFirst()
                .orElseThrow(
                        () ->
                                new CommandException(
                                        Syndrome.VALUE_INVALID,
                                        Values.quote(name)
                                                + " is not a node of the lab; 'ubswitch lab status'"
                                                + " lists them"));
    }
}
