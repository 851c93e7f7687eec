package io.ubswitch.config.edit;

import io.ubswitch.config.Fault;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Collects what is wrong with a list of edits, so that one run reports it all. */
final class Refusals {
    private record Refusal(int place, Syndrome syndrome, String message) {}

    private final List<Refusal> found = new ArrayList<>();

    void add(int place, Syndrome syndrome, String message) {
        if (!isFull()) {
            found.add(new Refusal(place, syndrome, message));
        }
    }

    /** Refuses the edit unless the port is one of these. */
    boolean requirePort(int place, String name, Set<String> portNames) {
        if (isFull()) {
            return portNames.contains(name);
        }
        try {
            Values.portName(name, portNames);
            return true;
        } catch (InvalidValueException e) {
            add(place, Syndrome.PORT_UNKNOWN, String.valueOf(e.getMessage()));
            return false;
        }
    }

    boolean isFull() {
        return found.size() >= Fault.MAX_REPORTED;
    }

    void throwIfAny() throws EditException {
        if (found.isEmpty()) {
            return;
        }
        found.sort(Comparator.comparingInt(Refusal::place));
        List<Fault> faults = new ArrayList<>();
        found.forEach(refusal -> faults.add(new Fault(refusal.place(), refusal.message())));
        if (isFull()) {
            faults.add(Fault.TOO_MANY);
        }
        throw new EditException(found.getFirst().syndrome(), faults);
    }
}
