package io.ubswitch.fabric.manager;

import static java.util.Objects.requireNonNull;

import io.ubswitch.config.Values;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;

/** Which node has which CNA. A node that leaves finds its own kept for it. */
final class AddressBook {
    /** Above the addresses that people tend to type, and within the reach of 16-bit headers. */
    static final int FIRST_CNA = 0x1000;

    /** Past it, the nodes that have been away longest are forgotten. */
    static final int MAX_ENTRIES = 60_000;

    private final ManagerSettings settings;
    private final Diary diary;

    /** The longest away come first. */
    private final Map<Guid, Integer> cnas;

    private final Map<Integer, Guid> owners = new HashMap<>();
    private boolean isChanged;

    AddressBook(ManagerSettings settings, Map<Guid, Integer> stored, Diary diary) {
        this.settings = settings;
        this.diary = diary;
        cnas = new LinkedHashMap<>(stored);
        stored.forEach((guid, cna) -> owners.put(cna, guid));
    }

    /** All entries, if one has changed since this was last asked. */
    Optional<Map<Guid, Integer>> takeChanges() {
        boolean wasChanged = isChanged;
        isChanged = false;
        return wasChanged ? Optional.of(new LinkedHashMap<>(cnas)) : Optional.empty();
    }

    /**
     * Gives each node a CNA: the one that it insists on, or is registered with, or has now, or had
     * before, or else a new one. A node that insists on another's gets none.
     *
     * @param isRouted whether some switch has a route to a CNA, which a node out of sight may hold
     */
    Map<Node, Integer> assign(List<Node> nodes, IntPredicate isRouted) {
        Map<Integer, Node> holders = new HashMap<>();
        Map<Node, Integer> given = new HashMap<>();
        Set<Integer> reserved = new HashSet<>();
        settings.registered().values().forEach(entry -> reserved.add(entry.cna()));
        nodes.forEach(node -> reserved.addAll(node.portCnas().values()));
        List<ToIntFunction<Node>> wishes =
                List.of(
                        node -> isFixed(node) && held(node) == booked(node) ? held(node) : 0,
                        node -> isFixed(node) ? held(node) : 0,
                        node -> isFixed(node) ? 0 : settings.registrationOf(node.guid()).cna(),
                        node -> reserved.contains(held(node)) ? 0 : held(node),
                        node ->
                                isFixed(node) || reserved.contains(booked(node))
                                        ? 0
                                        : booked(node));
        for (ToIntFunction<Node> wish : wishes) {
            for (Node node : nodes) {
                int cna = given.containsKey(node) ? Addresses.UNASSIGNED : wish.applyAsInt(node);
                if (cna != Addresses.UNASSIGNED && holders.putIfAbsent(cna, node) == null) {
                    given.put(node, cna);
                    book(node, cna);
                }
            }
        }
        int fresh = FIRST_CNA;
        for (Node node : nodes) {
            if (given.containsKey(node)) {
                continue;
            }
            if (isFixed(node)) {
                diary.problem(
                        "%s is left out, since %s has its CNA %s too; give one of them another"
                                .formatted(
                                        node.name(),
                                        requireNonNull(holders.get(held(node))).name(),
                                        Values.formatCna(held(node))));
                continue;
            }
            while (owners.containsKey(fresh) || reserved.contains(fresh) || isRouted.test(fresh)) {
                fresh++;
            }
            given.put(node, fresh);
            book(node, fresh);
        }
        return given;
    }

    private void book(Node node, int cna) {
        Integer before = cnas.remove(node.guid());
        if (before == null || before != cna) {
            isChanged = true;
            owners.remove(before);
            cnas.remove(owners.put(cna, node.guid()));
        }
        cnas.put(node.guid(), cna);
        if (cnas.size() > MAX_ENTRIES) {
            owners.remove(cnas.remove(cnas.keySet().iterator().next()));
        }
    }

    private int booked(Node node) {
        return cnas.getOrDefault(node.guid(), Addresses.UNASSIGNED);
    }

    private static int held(Node node) {
        return node.description().addresses().cna();
    }

    private static boolean isFixed(Node node) {
        return node.description().isCnaFixed();
    }
}
