package io.ubswitch.config.edit;

import io.ubswitch.config.Destination;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.status.Syndrome;
import java.util.List;
import java.util.Map;

/**
 * Works out what a list of edits makes of a running config, and changes nothing itself. Only the
 * end state has to be valid, so two ports may swap addresses and a route may precede its port.
 */
public final class Editor {
    /**
     * The config after the edits.
     *
     * @param settings has the ports, and no routes
     * @param routeChanges only the destinations that differ; an empty list removes one
     * @param routeCount the number of route entries in all
     */
    public record Result(
            SwitchConfig settings, Map<Destination, List<Route>> routeChanges, int routeCount) {}

    private final Refusals refusals = new Refusals();
    private final SettingsDraft settings;
    private final Partitions partitions;
    private final RoutesDraft routes;

    private Editor(SwitchConfig running, Map<Destination, List<Route>> runningRoutes) {
        settings = new SettingsDraft(running, refusals);
        partitions = new Partitions(settings, refusals);
        routes = new RoutesDraft(runningRoutes, settings.portNames(), refusals);
    }

    /**
     * Makes the edits in order.
     *
     * @param running the settings and ports; its own routes are ignored
     * @param routes is only read, and iterated only if a port is deleted
     * @param routeCount the number of entries in {@code routes}
     */
    public static Result apply(
            SwitchConfig running,
            Map<Destination, List<Route>> routes,
            int routeCount,
            List<? extends Edit> edits)
            throws EditException {
        return new Editor(running.withRoutes(List.of()), routes).applyAll(edits, routeCount);
    }

    private Result applyAll(List<? extends Edit> edits, int routeCount) throws EditException {
        int place = 0;
        for (Edit edit : edits) {
            place++;
            try {
                applyOne(place, edit);
            } catch (InvalidValueException e) {
                refusals.add(place, Syndrome.VALUE_INVALID, String.valueOf(e.getMessage()));
            }
        }
        var result = new Result(settings.finish(), routes.finish(), routes.count(routeCount));
        refusals.throwIfAny();
        return result;
    }

    private void applyOne(int place, Edit edit) {
        switch (edit) {
            case Edit.AddPort add -> settings.add(place, add);
            case Edit.SetPort set -> settings.set(place, set);
            case Edit.DeletePort delete -> {
                if (settings.delete(place, delete)) {
                    routes.onPortDeleted(place, delete);
                }
            }
            case Edit.AddPartition add -> partitions.add(place, add);
            case Edit.DeletePartition delete -> partitions.delete(place, delete);
            case Edit.AddRoute add -> routes.add(place, add);
            case Edit.DeleteRoute delete -> routes.delete(place, delete);
            case Edit.SetSwitch set -> settings.set(place, set);
        }
    }
}
