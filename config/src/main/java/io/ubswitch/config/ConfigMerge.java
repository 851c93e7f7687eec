package io.ubswitch.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an edit of the config file does to routes that commands have changed meanwhile. Only the
 * difference between the file's old and new contents is applied. The unit is what one destination
 * has at one cost; where the file and a command both changed one, the file wins.
 *
 * @param fileChanges turns the old file's routes into the new file's
 * @param runningChanges turns the running routes into those to run now
 * @param warnings one for each destination at which a command's work is lost
 */
public record ConfigMerge(
        Map<Destination, List<Route>> fileChanges,
        Map<Destination, List<Route>> runningChanges,
        List<String> warnings) {

    public static ConfigMerge of(
            Map<Destination, List<Route>> oldFile,
            SwitchConfig newFile,
            Map<Destination, List<Route>> running) {
        ConfigMerge merge =
                new ConfigMerge(
                        difference(oldFile, Route.byDestination(newFile.routes())),
                        new LinkedHashMap<>(),
                        new ArrayList<>());
        Set<String> ports = Set.copyOf(newFile.portNames());
        merge.fileChanges.forEach(
                (to, edited) ->
                        merge.applyEdit(
                                to,
                                oldFile.getOrDefault(to, List.of()),
                                edited,
                                running.getOrDefault(to, List.of())));
        running.forEach(
                (to, entries) ->
                        merge.dropMissingPorts(
                                to, merge.runningChanges.getOrDefault(to, entries), ports));
        return merge;
    }

    /** The changes that turn one table into another; an empty list removes its destination. */
    public static Map<Destination, List<Route>> difference(
            Map<Destination, List<Route>> before, Map<Destination, List<Route>> after) {
        Map<Destination, List<Route>> changes = new LinkedHashMap<>();
        after.forEach(
                (to, entries) -> {
                    if (!entries.equals(before.get(to))) {
                        changes.put(to, entries);
                    }
                });
        before.keySet().stream()
                .filter(to -> !after.containsKey(to))
                .forEach(to -> changes.put(to, List.of()));
        return changes;
    }

    private void applyEdit(
            Destination to, List<Route> old, List<Route> edited, List<Route> running) {
        if (running.equals(old)) {
            runningChanges.put(to, edited);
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
            runningChanges.put(to, merged);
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
        runningChanges.put(to, kept);
        warnings.add(
                "route %s, set by command, uses a port that the file no longer has: it had %s and now has %s"
                        .formatted(to, RouteEdits.describe(entries), RouteEdits.describe(kept)));
    }
}
