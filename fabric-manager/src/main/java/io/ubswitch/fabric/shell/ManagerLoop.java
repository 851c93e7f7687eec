package io.ubswitch.fabric.shell;

import io.ubswitch.config.ManagerConfig;
import io.ubswitch.fabric.manager.Effect;
import io.ubswitch.fabric.manager.FabricManager;
import io.ubswitch.fabric.manager.ManagerSettings;
import io.ubswitch.fabric.manager.ManagerSettings.Registration;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.ScanPacket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a {@link FabricManager} real time, a switch to talk through, and a file. */
public final class ManagerLoop {
    /** How soon a state file that could not be written is tried again. */
    private static final long RETRY_NS = 1_000_000_000;

    private final StateFile state;
    private final Consumer<Effect.Log> log;
    private final FabricManager manager;
    private final long originNs = System.nanoTime();
    private @Nullable Map<Guid, Integer> unstored;
    private boolean hasToldOfDisk;

    /**
     * Reads the state file. The manager is told from others by that file and the switch's name.
     *
     * @param name what other managers and {@code fabric show} call it
     */
    public ManagerLoop(String name, ManagerConfig config, StateFile state, Consumer<Effect.Log> log)
            throws IOException {
        this.state = state;
        this.log = log;
        long id = Guid.ofSwitch(name + " " + state.path()).low();
        manager = new FabricManager(settings(id, name, config), state.read());
    }

    /** Runs until the thread is interrupted or the gateway fails. It may then be called again. */
    public void run(Gateway gateway) throws IOException, InterruptedException {
        List<ScanPacket> arrived = List.of();
        boolean isFirst = true;
        while (!Thread.interrupted()) {
            List<ScanPacket> requests = new ArrayList<>();
            for (Effect effect :
                    manager.apply(new FabricManager.Event(nowNs(), isFirst, arrived))) {
                switch (effect) {
                    case Effect.Send send -> requests.add(send.request());
                    case Effect.Store store -> unstored = store.cnas();
                    case Effect.Log line -> log.accept(line);
                }
            }
            isFirst = false;
            store();
            long waitNs = manager.nextDeadlineNs() - nowNs();
            arrived =
                    gateway.exchange(
                            requests, unstored == null ? waitNs : Math.min(waitNs, RETRY_NS));
        }
        throw new InterruptedException();
    }

    /** A full disk must not stop repairs. The nodes that run remember their own addresses. */
    private void store() throws InterruptedException {
        if (unstored == null) {
            return;
        }
        try {
            state.write(unstored);
            unstored = null;
            hasToldOfDisk = false;
        } catch (IOException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            } else if (!hasToldOfDisk) {
                hasToldOfDisk = true;
                log.accept(
                        new Effect.Log(
                                true,
                                e.getMessage()
                                        + "; until it can, new addresses may not outlast a"
                                        + " restart"));
            }
        }
    }

    private long nowNs() {
        return System.nanoTime() - originNs;
    }

    private static ManagerSettings settings(long id, String name, ManagerConfig config) {
        Map<Guid, Registration> registered = new HashMap<>();
        for (ManagerConfig.Node node : config.nodes()) {
            var entry = new Registration(node.cna().orElse(Addresses.UNASSIGNED), node.upi());
            guidsOf(node).forEach(guid -> registered.put(guid, entry));
        }
        return new ManagerSettings(
                id,
                name,
                RoutingEngine.named(config.engine()),
                config.sweep().toNanos(),
                config.admitsAll(),
                registered,
                new IpNetworks(
                        (int) (config.ipv4Network().high() >>> Integer.SIZE),
                        config.ipv6Network().high(),
                        config.ipv6Network().low()));
    }

    private static List<Guid> guidsOf(ManagerConfig.Node node) {
        return node.guid()
                .flatMap(Guid::parse)
                .map(List::of)
                .or(
                        () ->
                                node.name()
                                        .map(
                                                name ->
                                                        List.of(
                                                                Guid.ofSwitch(name),
                                                                Guid.ofEndpoint(name))))
                .orElseGet(() -> List.of(Guid.ofEndpoint(node.cna().orElseThrow())));
    }
}
