package io.ubswitch.lab.up;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.up.Wiring.Box;
import io.ubswitch.lab.up.Wiring.End;
import io.ubswitch.lab.up.Wiring.Slot;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A lab as {@code lab status --json} shows it, from one look at each switch. */
final class StatusJson {
    private final Wiring wiring;
    private final Links links;
    private final Set<String> answering = new HashSet<>();
    private final Set<List<String>> upPorts = new HashSet<>();

    StatusJson(Wiring wiring, Links links, Map<String, RunningSwitch> switches) {
        this.wiring = wiring;
        this.links = links;
        switches.forEach(this::lookAt);
    }

    static Map<String, Object> brief(String name, String state) {
        return Json.object("version", 1, "name", name, "state", state);
    }

    /** The ends between two switches that are not up. */
    List<End> missingEnds() {
        return wiring.boxes().stream()
                .flatMap(box -> box.ends().stream())
                .filter(end -> !end.facesHost() && !isUp(end))
                .toList();
    }

    boolean answers(String switchName) {
        return answering.contains(switchName);
    }

    Map<String, Object> of(Box box) {
        return Json.object(
                "name", box.name(),
                "cna", Values.formatCna(box.cna()),
                "state", answers(box.name()) ? "running" : "stopped");
    }

    List<Map<String, Object>> hosts() {
        return wiring.slots().stream().map(this::host).toList();
    }

    List<Map<String, Object>> links(List<Cable> cables) {
        return cables.stream().map(this::link).toList();
    }

    private Map<String, Object> host(Slot slot) {
        return Json.object(
                "name", slot.name(),
                "cna", Values.formatCna(slot.cna()),
                "listen", slot.end().peer().toString(),
                "via", slot.end().listen().toString(),
                "switch", slot.end().switchName(),
                "attached", isUp(slot.end()));
    }

    private Map<String, Object> link(Cable cable) {
        List<End> ends = links.endsOf(cable);
        List<Shaping> shapings = ends.stream().map(links::shapingOf).toList();
        String state = ends.stream().allMatch(this::isUp) ? "up" : "down";
        if (shapings.stream().anyMatch(Shaping::isCut)) {
            state = "cut";
        } else if (ends.getFirst().facesHost() && !isUp(ends.getFirst())) {
            state = answers(ends.getFirst().switchName()) ? "vacant" : "down";
        }
        Plan plan = wiring.plan();
        Map<String, Object> link =
                Json.object(
                        "between",
                        List.of(plan.nameOf(cable.one().node()), plan.nameOf(cable.other().node())),
                        "state",
                        state);
        shapings.stream()
                .mapToLong(Shaping::bitsPerSecond)
                .filter(rate -> rate != Shaping.UNPACED)
                .min()
                .ifPresent(rate -> link.put("bits_per_second", rate));
        return link;
    }

    private boolean isUp(End end) {
        return upPorts.contains(List.of(end.switchName(), end.name()));
    }

    private void lookAt(String name, RunningSwitch running) {
        try {
            running.ports().stream()
                    .filter(PortStatus::up)
                    .forEach(port -> upPorts.add(List.of(name, port.name())));
            answering.add(name);
        } catch (IOException _) {
            // It is shown as stopped.
        }
    }
}
