package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.AdminState;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.link.LinkKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes the running ports to those of a config, making before it breaks. {@link #begin} adds ports
 * and changes rules. Then the caller moves the routes and drains the {@link #leaving} ports. {@link
 * #finish} closes those, and opens the ports that needed their addresses.
 */
final class PortChange {
    /** An Aeron driver closes a port's socket some time after the port itself has closed. */
    private static final long HANDOVER_NS = 2_000_000_000;

    private static final long RETRY_NS = 5_000_000;

    /** The plan at this place has no link until the leaving ports have closed. */
    private record Successor(int place, @Nullable LinkKey key) {}

    private final PortTable table;
    private final SwitchConfig wanted;
    private final List<PortPlan> plans = new ArrayList<>();
    private final List<PortEntry> leaving;
    private final List<Successor> successors = new ArrayList<>();

    /** What was opened for this change, and is not in use yet. */
    private final List<OpenPort> opened = new ArrayList<>();

    /** Those of the leaving ports too, since routes name them until the change is made. */
    private final BitSet takenNumbers = new BitSet();

    private Runnable firstStep = () -> {};

    private PortChange(PortTable table, SwitchConfig wanted) {
        this.table = table;
        this.wanted = wanted;
        Set<String> staying = new HashSet<>();
        for (PortConfig config : wanted.ports()) {
            PortEntry old = table.find(config.name());
            if (old != null && (old.open() == null || keepsLink(old.config(), config))) {
                staying.add(config.name());
            }
        }
        leaving =
                table.entries().stream()
                        .filter(entry -> !staying.contains(entry.config().name()))
                        .toList();
        table.entries().forEach(entry -> takenNumbers.set(entry.port().index()));
    }

    /** Opens what the change needs, and changes nothing. The message is for the user. */
    static PortChange prepare(PortTable table, SwitchConfig wanted) throws IOException {
        var change = new PortChange(table, wanted);
        boolean isReady = false;
        try {
            for (PortConfig config : wanted.ports()) {
                change.plan(config);
            }
            change.firstStep = table.prepare(wanted, change.plansBeforeDrain());
            isReady = true;
            return change;
        } catch (OutOfMemoryError failure) {
            throw new IOException(
                    failure.getMessage() + "; use fewer ports or a lower queue-limit", failure);
        } finally {
            if (!isReady) {
                change.abandon();
            }
        }
    }

    void begin() {
        opened.clear();
        firstStep.run();
    }

    /** The ports that are removed, disabled or restarted. */
    List<PortEntry> leaving() {
        return leaving;
    }

    /** Returns a warning for each port that stays down. */
    List<String> finish() {
        List<String> warnings = new ArrayList<>();
        if (!leaving.isEmpty()) {
            table.prepare(wanted, plans).run();
            leaving.stream().map(PortEntry::open).filter(Objects::nonNull).forEach(OpenPort::close);
        }
        if (!successors.isEmpty()) {
            long deadlineNs = System.nanoTime() + HANDOVER_NS;
            successors.forEach(successor -> open(successor, deadlineNs).ifPresent(warnings::add));
            table.prepare(wanted, plans).run();
        }
        return warnings;
    }

    /** Does nothing once the change has begun. */
    void abandon() {
        opened.forEach(OpenPort::close);
        opened.clear();
    }

    private static boolean keepsLink(PortConfig before, PortConfig after) {
        return before.admin() != AdminState.DISABLED
                && after.admin() != AdminState.DISABLED
                && before.type() == after.type()
                && before.medium().equals(after.medium())
                && before.link().equals(after.link());
    }

    private void plan(PortConfig config) throws IOException {
        PortEntry old = table.find(config.name());
        int number = old == null ? takenNumbers.nextClearBit(0) : old.port().index();
        takenNumbers.set(number);
        try {
            OpenPort open =
                    old != null && keepsLink(old.config(), config) ? old.open() : acquire(config);
            plans.add(new PortPlan(config, number, open));
        } catch (IOException failure) {
            throw new IOException("port " + config.name() + ": " + failure.getMessage(), failure);
        }
    }

    private @Nullable OpenPort acquire(PortConfig config) throws IOException {
        if (config.admin() == AdminState.DISABLED) {
            return null;
        }
        LinkKey key = OpenPort.readKey(config);
        for (PortEntry entry : leaving) {
            OpenPort held = entry.open();
            if (held != null && Carriers.excludes(held, config.medium())) {
                Carriers.rehearse(config, key, held.medium());
                successors.add(new Successor(plans.size(), key));
                return null;
            }
        }
        opened.add(OpenPort.open(config, key));
        return opened.getLast();
    }

    private List<PortPlan> plansBeforeDrain() {
        List<PortPlan> interim = new ArrayList<>(plans);
        for (PortEntry entry : leaving) {
            int place = wanted.portNames().indexOf(entry.config().name());
            if (place < 0) {
                interim.add(PortPlan.unchanged(entry));
            } else {
                interim.set(place, PortPlan.unchanged(entry));
            }
        }
        return interim;
    }

    /** Returns a warning if the port stays down, as when another program has taken its address. */
    private Optional<String> open(Successor successor, long deadlineNs) {
        PortPlan plan = plans.get(successor.place());
        while (true) {
            try {
                plans.set(
                        successor.place(),
                        plan.with(OpenPort.open(plan.config(), successor.key())));
                return Optional.empty();
            } catch (IOException failure) {
                if (System.nanoTime() - deadlineNs >= 0) {
                    return Optional.of(
                            "port %s stays down: %s; disable and enable it to try again"
                                    .formatted(plan.config().name(), failure.getMessage()));
                }
                LockSupport.parkNanos(RETRY_NS);
            }
        }
    }
}
