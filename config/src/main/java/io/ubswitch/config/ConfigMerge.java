package io.ubswitch.config;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an edit of the config file does to a config that commands have changed meanwhile. Only the
 * difference between the file's old and new contents is applied. The unit is a setting, a port, a
 * key of a port, a {@linkplain PartMerge part of a key}, or what one destination has at one cost;
 * where the file and a command both changed one, the file wins.
 *
 * @param fileChanges turns the old file into the new
 * @param runningChanges turns the running config into the one to run now
 * @param warnings one for each item at which a command's work is lost
 */
public record ConfigMerge(
        ConfigItems fileChanges, ConfigItems runningChanges, List<String> warnings) {

    public static ConfigMerge of(ConfigItems oldFile, SwitchConfig file, ConfigItems running) {
        ConfigItems newFile = ConfigItems.of(file);
        var merge =
                new ConfigMerge(oldFile.changesTo(newFile), ConfigItems.empty(), new ArrayList<>());
        Set<String> newlyUsed = merge.newlyUsedPorts(oldFile);
        Map<String, Map<String, Object>> sections =
                new SectionMerge(oldFile, newFile, running, file, merge.warnings).merge(newlyUsed);
        merge.runningChanges.add(running.changesTo(sections, Map.of()));

        Map<Destination, List<Route>> routes = merge.runningChanges.routes();
        merge.fileChanges
                .routes()
                .forEach(
                        (to, edited) ->
                                merge.applyEdit(
                                        to, oldFile.entries(to), edited, running.entries(to)));
        running.routes()
                .forEach(
                        (to, entries) ->
                                merge.dropMissingPorts(
                                        to, routes.getOrDefault(to, entries), sections.keySet()));
        return merge;
    }

    /** The ports of the items that the edit has changed, which must therefore exist. */
    private Set<String> newlyUsedPorts(ConfigItems oldFile) {
        Set<String> ports = new HashSet<>();
        fileChanges
                .routes()
                .forEach(
                        (to, edited) -> {
                            for (Route entry : edited) {
                                if (!oldFile.entries(to).contains(entry)) {
                                    ports.addAll(entry.via());
                                }
                            }
                        });
        return ports;
    }

    private void applyEdit(
            Destination to, List<Route> old, List<Route> edited, List<Route> running) {
        if (running.equals(old)) {
            runningChanges.routes().put(to, edited);
            return;
        }
        List<Integer> editedCosts =
                costsOf(old, edited).filter(cost -> differAt(cost, old, edited)).toList();
        List<Route> merged = RouteEdits.remove(running, (_, cost) -> editedCosts.contains(cost));
        for (Route entry : edited) {
            if (editedCosts.contains(entry.cost())) {
                merged = RouteEdits.add(merged, entry);
            }
        }
        if (!merged.equals(running)) {
            runningChanges.routes().put(to, merged);
        }
        if (undoesCommand(old, running, merged)) {
            warnings.add(
                    "route %s was changed both by command and in the file, and the file wins: it had %s and now has %s"
                            .formatted(
                                    to, RouteEdits.describe(running), RouteEdits.describe(merged)));
        }
    }

    private static boolean undoesCommand(List<Route> old, List<Route> running, List<Route> merged) {
        return costsOf(old, running)
                .anyMatch(cost -> differAt(cost, old, running) && differAt(cost, running, merged));
    }

    private static Stream<Integer> costsOf(List<Route> first, List<Route> second) {
        return Stream.concat(first.stream(), second.stream()).map(Route::cost).distinct();
    }

    private static boolean differAt(int cost, List<Route> first, List<Route> second) {
        return !RouteEdits.weightsAt(first, cost).equals(RouteEdits.weightsAt(second, cost));
    }

    private void dropMissingPorts(Destination to, List<Route> entries, Set<String> ports) {
        if (entries.stream().allMatch(entry -> ports.containsAll(entry.via()))) {
            return;
        }
        List<Route> kept = RouteEdits.remove(entries, (port, _) -> !ports.contains(port));
        runningChanges.routes().put(to, kept);
        warnings.add(
                "route %s, set by command, uses a port that the switch no longer has: it had %s and now has %s"
                        .formatted(to, RouteEdits.describe(entries), RouteEdits.describe(kept)));
    }
}
