package io.ubswitch.lab.sim.trial;

import io.ubswitch.lab.sim.Simulation;
import java.util.ArrayList;
import java.util.List;

/** What happened in a trial, and when. Nothing is put into words unless it is asked for. */
final class Journal {
    private record Line(long timeNs, Object what, Object subject) {}

    private final Simulation simulation;
    private final List<Line> lines = new ArrayList<>();

    Journal(Simulation simulation) {
        this.simulation = simulation;
    }

    void note(Object what, Object subject) {
        lines.add(new Line(simulation.nowNs(), what, subject));
    }

    List<String> lines() {
        return lines.stream()
                .map(line -> "%,13d ns  %s: %s".formatted(line.timeNs, line.what, line.subject))
                .toList();
    }
}
