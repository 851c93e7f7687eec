package io.ubswitch.config.edit;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Npi;
import io.ubswitch.config.Values;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;

/** Puts ports into a partition and takes them out, leaving the rest of their {@code npi} alone. */
final class Partitions {
    private static final String KEY = "npi";

    private final SettingsDraft settings;
    private final Refusals refusals;

    Partitions(SettingsDraft settings, Refusals refusals) {
        this.settings = settings;
        this.refusals = refusals;
    }

    /** A port that is there at the other privilege moves to this one. */
    void add(int place, Edit.AddPartition edit) {
        Npi npi = Npi.parse(edit.npi());
        if (edit.ports().isEmpty()) {
            throw new InvalidValueException("the partition names no port; name at least one");
        }
        boolean isNew = false;
        for (String name : edit.ports()) {
            Section port = settings.port(place, name, false).orElse(null);
            isNew |= port == null || join(place, port, npi);
        }
        if (!isNew && !edit.mayExist()) {
            refusals.add(
                    place,
                    Syndrome.ALREADY_THERE,
                    "partition %s has %s already; add --may-exist to allow that"
                            .formatted(npi, String.join(",", edit.ports())));
        }
    }

    /** Returns whether that changed anything. */
    private static boolean join(int place, Section port, Npi npi) {
        List<Npi> held = held(port);
        boolean isNew = !held.contains(npi);
        if (isNew) {
            remove(held, npi);
            held.add(npi);
        }
        port.put(place, KEY, held);
        return isNew;
    }

    /** A port that leaves its last partition is left with an empty filter, not with none. */
    void delete(int place, Edit.DeletePartition edit) {
        Npi npi = Npi.parse(edit.npi());
        boolean hadAny = false;
        for (String name : edit.ports().isEmpty() ? settings.portNames() : edit.ports()) {
            Section port = settings.port(place, name, edit.ifExists()).orElse(null);
            if (port == null) {
                continue;
            }
            List<Npi> held = held(port);
            if (remove(held, npi)) {
                port.put(place, KEY, held);
                hadAny = true;
            } else if (!edit.ports().isEmpty()) {
                refuseAbsent(place, edit, "port " + Values.quote(name) + " does not list", npi);
            }
        }
        if (!hadAny && edit.ports().isEmpty()) {
            refuseAbsent(place, edit, "no port lists", npi);
        }
    }

    private void refuseAbsent(int place, Edit.DeletePartition edit, String subject, Npi npi) {
        if (!edit.ifExists()) {
            refusals.add(
                    place,
                    Syndrome.PARTITION_UNKNOWN,
                    "%s partition %d; 'ubswitch partition list' shows which do"
                            .formatted(subject, npi.id()));
        }
    }

    /** Items stay parsed once an edit has met them, which keeps a long batch quick. */
    private static List<Npi> held(Section port) {
        List<?> items = (List<?>) port.values().getOrDefault(KEY, List.of());
        List<Npi> held = new ArrayList<>(items.size() + 1);
        for (Object item : items) {
            held.add(item instanceof Npi npi ? npi : Npi.parse(item.toString()));
        }
        return held;
    }

    private static boolean remove(List<Npi> held, Npi npi) {
        return held.removeIf(other -> other.id() == npi.id());
    }
}
