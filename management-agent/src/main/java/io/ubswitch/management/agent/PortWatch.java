package io.ubswitch.management.agent;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.PortInfo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;

/** Notices what happens to a node's links. */
final class PortWatch {
    /** A shorter silence is left to the ports' own failover, and changes no route. */
    private static final long QUIET_NS = 250_000_000;

    private static final long NEVER = -1;

    private static final class Watched {
        ManagedNode.Port port;
        PortInfo reported;
        Guid lastPeer = Guid.NONE;
        long quietSinceNs = NEVER;
        long readySession = NEVER;

        Watched(int number) {
            port = ManagedNode.Port.absent(number);
            reported = port.info();
        }
    }

    private final ManagedNode node;
    private final IntConsumer onRecabled;
    private final List<Watched> ports = new ArrayList<>();

    /** The listener hears of each port whose link has come up with another node than before. */
    PortWatch(ManagedNode node, IntConsumer onRecabled) {
        this.onRecabled = onRecabled;
        this.node = node;
    }

    /** Looks at every port, and returns those that the manager should hear of. */
    List<PortInfo> scan(long nowNs) {
        while (ports.size() < node.portCount()) {
            ports.add(new Watched(ports.size()));
        }
        List<PortInfo> changed = new ArrayList<>();
        for (Watched watched : ports) {
            ManagedNode.Port port = node.port(watched.reported.number());
            PortInfo info = port.info();
            if (!info.isQuiet()) {
                watched.quietSinceNs = NEVER;
            } else if (watched.quietSinceNs == NEVER) {
                watched.quietSinceNs = nowNs;
            }
            if (info.isUp()) {
                notePeer(watched, Guid.of(info.peer()));
            } else {
                watched.readySession = NEVER;
            }
            PortInfo report =
                    info.with(
                            info.isDraining(),
                            info.isQuiet() && nowNs - watched.quietSinceNs >= QUIET_NS);
            if (!report.equals(watched.reported)
                    || (info.isUp() && port.session() != watched.port.session())) {
                changed.add(report);
            }
            watched.port = port;
            watched.reported = report;
        }
        return changed;
    }

    /** As of the last scan. */
    List<PortInfo> ports() {
        return ports.stream().map(watched -> watched.reported).toList();
    }

    /** When a silence will have lasted long enough to report. */
    long nextDeadlineNs() {
        return ports.stream()
                .filter(watched -> watched.quietSinceNs != NEVER && !watched.reported.isQuiet())
                .mapToLong(watched -> watched.quietSinceNs + QUIET_NS)
                .min()
                .orElse(Link.NO_DEADLINE);
    }

    void onNeighbourReady(int port) {
        if (port < ports.size()) {
            ports.get(port).readySession = ports.get(port).port.session();
        }
    }

    /** The ports that are down, or lead to a switch that has not said that it is ready. */
    BitSet unready() {
        var unready = new BitSet();
        for (Watched watched : ports) {
            PortInfo info = watched.reported;
            boolean waits =
                    info.peer().isSwitch() && watched.readySession != watched.port.session();
            unready.set(info.number(), !info.isUp() || waits);
        }
        return unready;
    }

    private void notePeer(Watched watched, Guid peer) {
        if (!watched.lastPeer.equals(peer) && !watched.lastPeer.equals(Guid.NONE)) {
            onRecabled.accept(watched.reported.number());
        }
        watched.lastPeer = peer;
    }

    int fewestLanesToSwitches() {
        return ports.stream()
                .filter(watched -> watched.reported.peer().isSwitch())
                .mapToInt(watched -> watched.port.lanes())
                .min()
                .orElse(LinkSettings.MAX_LANES);
    }
}
