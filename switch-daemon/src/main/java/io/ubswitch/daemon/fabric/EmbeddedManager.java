package io.ubswitch.daemon.fabric;

import io.ubswitch.config.ManagerConfig;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.commit.DaemonListener;
import io.ubswitch.daemon.dataplane.MessageQueues;
import io.ubswitch.daemon.journal.Commit;
import io.ubswitch.fabric.manager.Effect;
import io.ubswitch.fabric.shell.ManagerLoop;
import io.ubswitch.fabric.shell.StateFile;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a fabric manager while the config asks for one. When its settings change, a new one takes
 * over, and adopts what it finds.
 */
public final class EmbeddedManager implements DaemonListener, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedManager.class);
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final Supplier<SwitchConfig> settings;
    private final MessageQueues queues;
    private Optional<ManagerConfig> running = Optional.empty();
    private @Nullable Thread thread;
    private boolean isReady;

    public EmbeddedManager(Supplier<SwitchConfig> settings, MessageQueues queues) {
        this.settings = settings;
        this.queues = queues;
    }

    @Override
    public void ready() {
        SwitchConfig config = settings.get();
        synchronized (this) {
            isReady = true;
            follow(config);
        }
    }

    @Override
    public synchronized void committed(Commit commit, SwitchConfig config) {
        if (isReady) {
            follow(config);
        }
    }

    @Override
    public synchronized void close() {
        isReady = false;
        stop(thread);
    }

    private void follow(SwitchConfig config) {
        if (!config.fabric().manager().equals(running)) {
            running = config.fabric().manager();
            Thread before = thread;
            thread =
                    Thread.ofPlatform()
                            .name("fabric-manager")
                            .daemon()
                            .start(
                                    () -> {
                                        stop(before);
                                        config.fabric()
                                                .manager()
                                                .ifPresent(own -> manage(config, own));
                                    });
        }
    }

    /** The switch forwards even if the state file cannot be used, so the manager waits for that. */
    private void manage(SwitchConfig config, ManagerConfig own) {
        String told = "";
        try {
            while (true) {
                try (var state = StateFile.open(StateFile.in(config.stateDir()))) {
                    int queue = queues.open();
                    new ManagerLoop(config.name(), own, state, EmbeddedManager::log)
                            .run((requests, waitNs) -> queues.exchange(queue, requests, waitNs));
                } catch (IOException e) {
                    if (!told.equals(e.getMessage()) && !Thread.currentThread().isInterrupted()) {
                        told = String.valueOf(e.getMessage());
                        LOG.error("the fabric manager cannot run: {}", told);
                    }
                }
                Thread.sleep(RETRY);
            }
        } catch (InterruptedException _) {
            LOG.debug("the fabric manager has stopped");
        }
    }

    private static void log(Effect.Log line) {
        if (line.isWarning()) {
            LOG.warn(line.text());
        } else {
            LOG.info(line.text());
        }
    }

    /** If this thread is asked to stop meanwhile, it still waits, and stays interrupted. */
    private static void stop(@Nullable Thread manager) {
        boolean wasInterrupted = false;
        while (manager != null && manager.isAlive()) {
            manager.interrupt();
            try {
                manager.join();
            } catch (InterruptedException _) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
