package io.ubswitch.daemon;

import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.Commits;
import io.ubswitch.daemon.commit.ConfigCommands;
import io.ubswitch.daemon.commit.ConfigFile;
import io.ubswitch.daemon.commit.DaemonListener;
import io.ubswitch.daemon.commit.Resumption;
import io.ubswitch.daemon.commit.Startup;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.Commands;
import io.ubswitch.daemon.control.ControlServer;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.fabric.EmbeddedManager;
import io.ubswitch.daemon.fabric.Exchange;
import io.ubswitch.daemon.inspect.Inspection;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.metrics.ConfigMetrics;
import io.ubswitch.daemon.metrics.MetricsServer;
import io.ubswitch.daemon.recorder.DaemonEvents;
import io.ubswitch.daemon.systemd.ServiceNotifier;
import io.ubswitch.status.Syndrome;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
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
    private Runnable reload = () -> {};

    private Daemon() {}

    /** As {@link #start(Startup, DataplaneStarter)}, with no file to reload. */
    public static Daemon start(SwitchConfig file, DataplaneStarter starter) throws IOException {
        return start(new Startup(file, Optional.empty(), List.of()), starter);
    }

    /** The message of a failure is fit for the user, and nothing stored has changed. */
    public static Daemon start(Startup startup, DataplaneStarter starter) throws CommandException {
        Daemon daemon = new Daemon();
        try {
            daemon.startParts(startup, starter);
            return daemon;
        } catch (IOException e) {
            daemon.close();
            throw CommandException.of(e, Syndrome.START_FAILED);
        }
    }

    private void startParts(Startup startup, DataplaneStarter starter) throws IOException {
        SwitchConfig file = startup.file();
        own(DirectoryLock.acquire("run-dir", file.runDir()));
        own(DirectoryLock.acquire("state-dir", file.stateDir()));
        MetricsServer metrics =
                file.metrics().isPresent() ? own(MetricsServer.start(file.metrics().get())) : null;

        Journal journal = own(Journal.open(file.stateDir()));
        var resumed = new Resumption(journal, startup);
        DaemonEvents events = own(new DaemonEvents(file));
        listeners.add(events);
        Dataplane dataplane = startDataplane(resumed, starter);
        Inspection inspection = watch(events, dataplane);
        Commits commits = own(new Commits(resumed, dataplane, listeners));
        var configMetrics =
                new ConfigMetrics(commits::settings, commits::routeCount, commits::isOnTrial);
        listeners.add(configMetrics);
        ControlServer control = own(ControlServer.bind(file.runDir()));

        // Nothing can fail from here on, so only now is anything stored.
        int destinations = journal.running().routes().size();
        commits.start(resumed);
        listeners.add(own(new EmbeddedManager(commits::settings, dataplane.messageQueues())));
        ServiceNotifier.of(System.getenv(), commits.settings(), dataplane::answersWithin)
                .ifPresent(notifier -> listeners.add(own(notifier)));
        if (destinations > LARGE_TABLE) {
            // Loading leaves several times the table in garbage, whose memory can then go back.
            System.gc();
        }
        var configFile = new ConfigFile(startup.path(), commits, listeners);
        reload = configFile::reloadOnSignal;
        control.serve(commands(commits, configFile, inspection, dataplane));
        if (metrics != null) {
            metrics.ready(configMetrics, dataplane);
            parts.push(metrics::notReady);
        }
        LOG.info(
                "switch {} is ready: ports {}, destinations {}, run-dir {}",
                file.name(),
                commits.settings().ports().size(),
                destinations,
                file.runDir());
        listeners.forEach(DaemonListener::ready);
    }

    /** Takes over the dataplane, which stops first, so that its last events are recorded. */
    private Inspection watch(DaemonEvents events, Dataplane dataplane) throws IOException {
        try {
            return own(new Inspection(dataplane, events::record));
        } finally {
            parts.push(dataplane::close);
        }
    }

    private static Dataplane startDataplane(Resumption resumed, DataplaneStarter starter)
            throws CommandException {
        try {
            return starter.start(resumed.config());
        } catch (IOException e) {
            throw resumed.explain(e);
        }
    }

    /** Applies what has changed in the config file, and logs the result. */
    public void reload() {
        reload.run();
    }

    static Commands commands(
            Commits commits, ConfigFile configFile, Inspection inspection, Dataplane dataplane) {
        var commands = new Commands();
        new ListCommands(commits, dataplane).addTo(commands);
        new ConfigCommands(commits, configFile).addTo(commands);
        var probes = new ProbeCommands(commits::settings, dataplane);
        commands.on(Request.PING, probes::ping);
        commands.on(Request.TRACEROUTE, probes::traceroute);
        commands.on(Request.REPLIES, probes::replies);
        commands.on(
                Request.FABRIC_EXCHANGE,
                arguments -> Exchange.serve(dataplane.messageQueues(), arguments));
        inspection.addTo(commands, probes::probe);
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
