package io.ubswitch.lab.sim;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.link.Link;
import java.util.ArrayList;
import java.util.List;

/**
 * A host or a switch. It runs only when a datagram arrives or at the deadline that it gave, so a
 * deadline that the product forgets shows as a hang.
 */
public abstract sealed class Device permits SimHost, SimSwitch {
    final Simulation simulation;
    final List<Cable.End> ends = new ArrayList<>();
    private final String name;
    private final Runnable alarm = this::onAlarm;
    private long alarmNs = NO_DEADLINE;

    Device(Simulation simulation, String name) {
        this.simulation = simulation;
        this.name = name;
    }

    /** Begins a new life, which remembers nothing. Every cable must be there by the first. */
    public abstract void start();

    /** Ends the life without a word to anyone. What arrives until the next start is lost. */
    public abstract void kill();

    public abstract boolean isRunning();

    /** The links of the present life, by port. */
    public abstract List<Link> links();

    /** Asks for a duty cycle now. */
    public final void wake() {
        wakeAt(simulation.nowNs());
    }

    @Override
    public final String toString() {
        return name;
    }

    /** Runs one duty cycle, and returns the next deadline. */
    abstract long cycle(long nowNs);

    final void wakeAt(long timeNs) {
        if (timeNs < alarmNs) {
            alarmNs = timeNs;
            simulation.after(timeNs - simulation.nowNs(), alarm);
        }
    }

    private void onAlarm() {
        long nowNs = simulation.nowNs();
        if (nowNs != alarmNs) {
            return; // An earlier alarm took this one's place.
        }
        alarmNs = NO_DEADLINE;
        long nextNs = NO_DEADLINE;
        if (isRunning()) {
            nextNs = cycle(nowNs);
        } else {
            ends.forEach(end -> end.incoming.discardArrived());
        }
        for (Cable.End end : ends) {
            nextNs = Math.min(nextNs, end.incoming.nextArrivalNs());
        }
        wakeAt(Math.max(nextNs, nowNs + 1));
    }
}
