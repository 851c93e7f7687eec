package io.ubswitch.daemon.pipeline;

import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.ports.UdpSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what happens to ports. It watches from a thread of its own, since forwarding never logs. */
final class PortWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(PortWatcher.class);
    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final List<Obstacle> OBSTACLES = List.of(Obstacle.values());

    /** What keeps a link from coming up, and only its operator can mend. */
    private enum Obstacle {
        KEY(
                LinkCounter.WRONG_KEY,
                "the peer's key differs; give both ends the same key-file, or neither"),
        VERSION(
                LinkCounter.WRONG_VERSION,
                "the peer does not speak this version of the link protocol; check its port's type"),
        OFFER(
                LinkCounter.UNUSABLE_OFFER,
                "the peer offers no workable link; check its mtu and socket buffers");

        final LinkCounter counter;
        final String advice;

        Obstacle(LinkCounter counter, String advice) {
            this.counter = counter;
            this.advice = advice;
        }
    }

    /** What has been logged of one port. */
    private static final class Logged {
        long sessions;
        boolean isUp;
        @Nullable DownCause outage;
        boolean hasObstacle;

        /** By obstacle, the count when the link was last seen up. */
        final long[] refusalsWhileUp = new long[OBSTACLES.size()];
    }

    private final PortTable table;
    private final Thread thread = Thread.ofPlatform().name("ports").daemon().unstarted(this::run);
    private final Map<SwitchPort, Logged> loggedByPort = new WeakHashMap<>();
    private boolean hasLoggedFallback;
    private boolean hasLoggedSmallBuffers;

    PortWatcher(PortTable table) {
        this.table = table;
    }

    void start() {
        table.entries().forEach(this::logSocketTroubleOnce);
        thread.start();
    }

    void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(INTERVAL);
                table.entries().forEach(this::look);
            }
        } catch (InterruptedException _) {
            LOG.debug("no longer watching the ports");
        }
    }

    private void look(PortEntry entry) {
        Logged logged = loggedByPort.computeIfAbsent(entry.port(), _ -> new Logged());
        if (entry.config().type().hasLink()) {
            logLinkChanges(entry.port(), logged);
            logObstacleOncePerOutage(entry.port(), logged);
        } else if (entry.config().type().hasDevice() && entry.open() != null) {
            logDeviceChanges(entry.port(), logged);
        }
        logSocketTroubleOnce(entry);
    }

    /** A link that went down and came back between two looks has begun a new session. */
    private static void logLinkChanges(SwitchPort port, Logged logged) {
        boolean isUp = port.isUp();
        long sessions = port.link().counters().get(LinkCounter.SESSIONS);
        DownCause cause = port.lastDownCause();
        if (logged.isUp && (!isUp || sessions != logged.sessions) && cause != null) {
            LOG.warn("port {} is down: {}", port.name(), cause.description());
            logged.isUp = false;
        }
        if (isUp && !logged.isUp) {
            LOG.info("port {} is up", port.name());
            logged.isUp = true;
            logged.sessions = sessions;
        }
    }

    private static void logObstacleOncePerOutage(SwitchPort port, Logged logged) {
        for (Obstacle obstacle : OBSTACLES) {
            long refusals = port.link().counters().get(obstacle.counter);
            if (port.isUp()) {
                logged.refusalsWhileUp[obstacle.ordinal()] = refusals;
                logged.hasObstacle = false;
            } else if (refusals > logged.refusalsWhileUp[obstacle.ordinal()]
                    && !logged.hasObstacle) {
                logged.hasObstacle = true;
                LOG.warn("port {} cannot come up: {}", port.name(), obstacle.advice);
            }
        }
    }

    private static void logDeviceChanges(SwitchPort port, Logged logged) {
        DownCause outage =
                port.isUp()
                        ? null
                        : Objects.requireNonNullElse(port.lastDownCause(), DownCause.DEVICE_DOWN);
        if (outage == logged.outage) {
            return;
        }
        logged.outage = outage;
        if (outage == null) {
            LOG.info("port {} is up", port.name());
        } else {
            LOG.warn("port {} is down: {}", port.name(), outage.description());
        }
    }

    private void logSocketTroubleOnce(PortEntry entry) {
        OpenPort open = entry.open();
        if (open == null || !(open.carrier() instanceof UdpSocket socket)) {
            return;
        }
        int grantedBytes = socket.receiveBufferBytes() / 2;
        if (!hasLoggedSmallBuffers && grantedBytes < UdpSocket.WANTED_BUFFER_BYTES) {
            hasLoggedSmallBuffers = true;
            logSmallBuffers(grantedBytes);
        }
        if (!hasLoggedFallback && !socket.usesOffloads()) {
            hasLoggedFallback = true;
            LOG.warn(
                    "port {}: the kernel refuses UDP GSO or GRO; going on without, more slowly",
                    entry.config().name());
        }
    }

    private static void logSmallBuffers(int grantedBytes) {
        LOG.warn(
                "sockets get {} bytes of receive buffer; for full speed set net.core.rmem_max to"
                        + " {}",
                grantedBytes,
                UdpSocket.WANTED_BUFFER_BYTES);
    }
}
