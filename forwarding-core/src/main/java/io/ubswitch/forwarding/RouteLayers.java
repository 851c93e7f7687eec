package io.ubswitch.forwarding;

import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A switch's routes in two layers: its operator's, and beneath them a fabric manager's. For one
 * prefix the operator's wins. Any thread may use it.
 */
public final class RouteLayers {
    private final Switch core;
    private final Map<Prefix, Paths> managed = new HashMap<>();
    private RouteTable statics = RouteTable.EMPTY;

    /** From now on nothing else may publish the switch's routes. */
    public RouteLayers(Switch core) {
        this.core = core;
    }

    public synchronized RouteTable statics() {
        return statics;
    }

    public synchronized void setStatics(RouteTable table) {
        statics = table;
        publish(table, managed);
    }

    /** The managed routes that no static one hides. */
    public synchronized Map<Prefix, Paths> managedInForce() {
        Map<Prefix, Paths> visible = new HashMap<>(managed);
        visible.keySet().removeIf(statics::holds);
        return visible;
    }

    /** Whether the route in force for exactly this prefix is a managed one. */
    public synchronized boolean isManaged(Prefix prefix) {
        return managed.containsKey(prefix) && !statics.holds(prefix);
    }

    /** Sets managed routes in one step, and removes those that are given as null. */
    synchronized void changeManaged(Map<Prefix, @Nullable Paths> changes) {
        changes.forEach((prefix, paths) -> managed.compute(prefix, (_, _) -> paths));
        publish(core.routes(), changes);
    }

    private void publish(RouteTable base, Map<Prefix, ? extends @Nullable Paths> changes) {
        RouteTable table = base;
        for (Map.Entry<Prefix, ? extends @Nullable Paths> change : changes.entrySet()) {
            if (!statics.holds(change.getKey())) {
                table = table.with(change.getKey(), change.getValue());
            }
        }
        core.publish(table);
    }
}
