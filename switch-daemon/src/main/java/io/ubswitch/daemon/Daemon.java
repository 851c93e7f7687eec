package io.ubswitch.daemon;

import io.ubswitch.config.ConfigMerge;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.ControlServer;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.metrics.MetricsServer;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running switch: starts its parts in order, and stops them in reverse. */
public final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

    private static final int LARGE_TABLE = 10_000;

    /** Opens the ports and starts forwarding. */
    public interface DataplaneStarter {
        Dataplane start(SwitchConfig config) throws IOException;
    }

    private final Deque<Closeable> parts = new ArrayDeque<>();
    private final List<DaemonListener> listeners = new CopyOnWriteArrayList<>();

    private Daemon() {}

    /**
     * The message of an {@link IOException} is fit for the user, and nothing stored has changed.
     */
    public static Daemon start(SwitchConfig file, DataplaneStarter starter) throws IOException {
        Daemon daemon = new Daemon();
        try {
            daemon.startParts(file, starter);
            return daemon;
        } catch (IOException e) {
            daemon.close();
            throw e;
        }
    }

    private void startParts(SwitchConfig file, DataplaneStarter starter) throws IOException {
        own(DirectoryLock.acquire("run-dir", file.runDir()));
        own(DirectoryLock.acquire("state-dir", file.stateDir()));
        MetricsServer metrics =
                file.metrics().isPresent() ? own(MetricsServer.start(file.metrics().get())) : null;

        Journal journal = own(Journal.open(file.stateDir()));
        ConfigMerge merge = journal.adoptFile(file);
        Dataplane dataplane =
                starter.start(file.with(journal.ports(file), Route.flatten(journal.routes())));
        parts.push(dataplane::close);
        ControlServer control = own(ControlServer.bind(file.runDir()));

        // Nothing can fail from here on, so only now is anything stored.
        merge.warnings().forEach(LOG::warn);
        try {
            journal.checkpoint();
        } catch (IOException e) {
            LOG.warn(
                    "{}; forwarding goes on, but changes are refused until that is mended",
                    e.getMessage());
        }
        for (PortConfig port : journal.ports(file)) {
            if (port.faults().injectsAny()) {
                Commits.logFaults(port.name(), port.faults());
            }
        }
        Commits commits = new Commits(file, journal, dataplane);
        int destinations = journal.routes().size();
        if (destinations > LARGE_TABLE) {
            // Loading leaves several times the table in garbage. Collecting it later would stop
            // forwarding for a second.
            System.gc();
        }
        control.serve(commands(commits, dataplane));
        if (metrics != null) {
            metrics.ready(file.name(), dataplane, commits::routeCount);
            parts.push(metrics::notReady);
        }
        LOG.info(
                "switch {} is ready: ports {}, destinations {}, run-dir {}",
                file.name(),
                file.ports().size(),
                destinations,
                file.runDir());
        listeners.forEach(DaemonListener::ready);
    }

    private Commands commands(Commits commits, Dataplane dataplane) {
        var commands = new Commands();
        new ListCommands(commits, dataplane).addTo(commands);
        new ConfigCommands(commits).addTo(commands);
        var probes = new ProbeCommands(commits.settings(), dataplane);
        commands.on(Request.PING, probes::ping);
        commands.on(Request.TRACEROUTE, probes::traceroute);
        commands.on(Request.REPLIES, probes::replies);
        return commands;
    }

    private <T extends Closeable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void close() {
        listeners.forEach(DaemonListener::stopping);
        listeners.clear();
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (IOException e) {
                LOG.warn("while stopping: {}", e.getMessage());
            }
        }
    }
}
