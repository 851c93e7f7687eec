package io.ubswitch.lab.read;

import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.lab.plan.GivenRoute;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A scenario's transport channels. Endpoints here set up their own, so the list decides only how
 * many a task has, and by which ports they leave each host.
 */
final class Channels {
    private record Pair(int host, int peer) {}

    private record Channel(Port local, Port remote, int priority, int metric) {}

    private final Draft draft;
    private final Map<Pair, List<Channel>> listed = new HashMap<>();
    private final Map<Pair, Set<Port>> usedPorts = new LinkedHashMap<>();

    Channels(Draft draft) {
        this.draft = draft;
    }

    void add(Port one, Port other, int priority, int metric) {
        addEnd(new Channel(one, other, priority, metric));
        addEnd(new Channel(other, one, priority, metric));
    }

    /** Chooses the channels of a task, and returns how many there are. */
    int use(int source, int destination, int priority, boolean isMultiPath) {
        List<Channel> fitting =
                listed.getOrDefault(new Pair(source, destination), List.of()).stream()
                        .filter(channel -> channel.priority() == priority)
                        .toList();
        int lowest = fitting.stream().mapToInt(Channel::metric).min().orElse(0);
        boolean takesAll = isMultiPath && draft.finalSettings().get(Settings.DETOURS);
        List<Channel> chosen =
                fitting.stream().filter(channel -> takesAll || channel.metric() == lowest).toList();
        if (chosen.isEmpty()) {
            portsInUse(source, destination).addAll(draft.portsOf(source));
            portsInUse(destination, source).addAll(draft.portsOf(destination));
        }
        for (Channel channel : chosen) {
            portsInUse(source, destination).add(channel.local());
            portsInUse(destination, source).add(channel.remote());
        }
        int offered = chosen.isEmpty() ? draft.portsOf(source).size() : chosen.size();
        return isMultiPath
                ? Math.clamp(offered, 1, Profile.MAX_CHANNELS)
                : draft.finalSettings().get(Settings.CHANNELS);
    }

    /**
     * Leaves each host only the routes that its channels take. They must include one of the
     * cheapest, or what the host relays could loop. A host that has no route gets one by those
     * ports.
     */
    void narrowRoutes() {
        if (draft.routes.isEmpty()) {
            return;
        }
        Map<Pair, List<GivenRoute>> routes = new LinkedHashMap<>();
        for (GivenRoute route : draft.routes) {
            routes.computeIfAbsent(
                            new Pair(route.out().node(), route.destination()),
                            _ -> new ArrayList<>())
                    .add(route);
        }
        usedPorts.forEach(
                (pair, ports) -> {
                    List<GivenRoute> given = routes.getOrDefault(pair, List.of());
                    int lowest = given.stream().mapToInt(GivenRoute::cost).min().orElse(0);
                    if (given.isEmpty() && ports.size() < draft.portsOf(pair.host()).size()) {
                        routes.put(
                                pair,
                                ports.stream()
                                        .map(port -> new GivenRoute(port, pair.peer(), 1))
                                        .toList());
                    } else if (given.stream()
                            .anyMatch(
                                    route ->
                                            route.cost() == lowest
                                                    && ports.contains(route.out()))) {
                        routes.put(
                                pair,
                                given.stream()
                                        .filter(route -> ports.contains(route.out()))
                                        .toList());
                    }
                });
        draft.routes.clear();
        routes.values().forEach(draft.routes::addAll);
    }

    private void addEnd(Channel channel) {
        listed.computeIfAbsent(
                        new Pair(channel.local().node(), channel.remote().node()),
                        _ -> new ArrayList<>())
                .add(channel);
    }

    private Set<Port> portsInUse(int host, int peer) {
        return usedPorts.computeIfAbsent(new Pair(host, peer), _ -> new LinkedHashSet<>());
    }
}
