package io.ubswitch.fabric.manager;

import io.ubswitch.fabric.discovery.Fabric.Cable;
import io.ubswitch.fabric.discovery.Fabric.Condition;
import io.ubswitch.fabric.discovery.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The links to route over: those that are up, and those that are draining only where hosts would
 * otherwise be cut off.
 */
final class UsableLinks implements Predicate<Cable> {
    private final Set<Node> servedHosts = new HashSet<>();
    private final boolean isSplit;

    UsableLinks(List<Cable> cables) {
        Map<Node, List<Node>> trunks = new HashMap<>();
        for (Cable cable : cables) {
            if (cable.condition() == Condition.UP && cable.peer().isSwitch()) {
                trunks.computeIfAbsent(cable.node(), _ -> new ArrayList<>()).add(cable.peer());
                trunks.computeIfAbsent(cable.peer(), _ -> new ArrayList<>()).add(cable.node());
            } else if (cable.condition() == Condition.UP) {
                servedHosts.add(cable.peer());
            }
        }
        List<Node> edges =
                cables.stream()
                        .filter(cable -> !cable.peer().isSwitch() && isUsable(cable, false))
                        .map(Cable::node)
                        .toList();
        isSplit = !edges.isEmpty() && !reachedFrom(edges.getFirst(), trunks).containsAll(edges);
    }

    @Override
    public boolean test(Cable cable) {
        return isUsable(cable, isSplit);
    }

    private boolean isUsable(Cable cable, boolean needsEveryTrunk) {
        boolean isNeeded =
                cable.peer().isSwitch() ? needsEveryTrunk : !servedHosts.contains(cable.peer());
        return cable.condition() == Condition.UP
                || (cable.condition() == Condition.DRAINING && isNeeded);
    }

    private static Set<Node> reachedFrom(Node start, Map<Node, List<Node>> trunks) {
        Set<Node> reached = new HashSet<>(Set.of(start));
        Deque<Node> left = new ArrayDeque<>(reached);
        while (!left.isEmpty()) {
            for (Node next : trunks.getOrDefault(left.removeFirst(), List.of())) {
                if (reached.add(next)) {
                    left.addLast(next);
                }
            }
        }
        return reached;
    }
}
