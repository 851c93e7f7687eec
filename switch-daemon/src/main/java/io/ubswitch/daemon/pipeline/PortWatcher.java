package io.ubswitch.daemon.pipeline;

import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.ports.UdpSocket;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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

    private final List<OpenPort> openPorts;
    private final List<SwitchPort> ports;
    private final Thread thread = Thread.ofPlatform().name("ports").daemon().unstarted(this::run);
    private final long[] loggedSessions;
    private final boolean[] isLoggedUp;
    private final @Nullable DownCause[] loggedOutages;
    private final boolean[] hasLoggedObstacle;

    /** By port and obstacle, the count when the link was last seen up. */
    private final long[][] refusalsWhileUp;

    private boolean hasLoggedFallback;

    PortWatcher(List<OpenPort> openPorts, List<SwitchPort> ports) {
        this.openPorts = openPorts;
        this.ports = ports;
        loggedSessions = new long[ports.size()];
        isLoggedUp = new boolean[ports.size()];
        loggedOutages = new DownCause[ports.size()];
        hasLoggedObstacle = new boolean[ports.size()];
        refusalsWhileUp = new long[ports.size()][OBSTACLES.size()];
    }

    void start() {
        openPorts.stream()
                .filter(port -> port.carrier() instanceof UdpSocket)
                .mapToInt(port -> port.carrier().receiveBufferBytes() / 2)
                .filter(granted -> granted < UdpSocket.WANTED_BUFFER_BYTES)
                .findFirst()
                .ifPresent(PortWatcher::logSmallBuffers);
        thread.start();
    }

    void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                Thread.sleep(INTERVAL);
                for (SwitchPort port : ports) {
                    OpenPort open = openPorts.get(port.index());
                    if (open.config().type().hasLink()) {
                        logLinkChanges(port);
                        logObstacleOncePerOutage(port);
                    } else if (open.config().type().hasDevice()) {
                        logDeviceChanges(port);
                    }
                    logFallbackOnce(open);
                }
            }
        } catch (InterruptedException _) {
            LOG.debug("no longer watching the ports");
        }
    }

    /** A link that went down and came back between two looks has begun a new session. */
    private void logLinkChanges(SwitchPort port) {
        int index = port.index();
        boolean isUp = port.isUp();
        long sessions = port.link().counters().get(LinkCounter.SESSIONS);
        DownCause cause = port.lastDownCause();
        if (isLoggedUp[index] && (!isUp || sessions != loggedSessions[index]) && cause != null) {
            LOG.warn("port {} is down: {}", port.name(), cause.description());
            isLoggedUp[index] = false;
        }
        if (isUp && !isLoggedUp[index]) {
            LOG.info("port {} is up", port.name());
            isLoggedUp[index] = true;
            loggedSessions[index] = sessions;
        }
    }

    private void logObstacleOncePerOutage(SwitchPort port) {
        int index = port.index();
        for (Obstacle obstacle : OBSTACLES) {
            long refusals = port.link().counters().get(obstacle.counter);
            if (port.isUp()) {
                refusalsWhileUp[index][obstacle.ordinal()] = refusals;
                hasLoggedObstacle[index] = false;
            } else if (refusals > refusalsWhileUp[index][obstacle.ordinal()]
                    && !hasLoggedObstacle[index]) {
                hasLoggedObstacle[index] = true;
                LOG.warn("port {} cannot come up: {}", port.name(), obstacle.advice);
            }
        }
    }

    private void logDeviceChanges(SwitchPort port) {
        DownCause outage =
                port.isUp()
                        ? null
                        : Objects.requireNonNullElse(port.lastDownCause(), DownCause.DEVICE_DOWN);
        if (outage == loggedOutages[port.index()]) {
            return;
        }
        loggedOutages[port.index()] = outage;
        if (outage == null) {
            LOG.info("port {} is up", port.name());
        } else {
            LOG.warn("port {} is down: {}", port.name(), outage.description());
        }
    }

    private void logFallbackOnce(OpenPort port) {
        if (!hasLoggedFallback
                && port.carrier() instanceof UdpSocket socket
                && !socket.usesOffloads()) {
            hasLoggedFallback = true;
            LOG.warn(
                    "port {}: the kernel refuses UDP GSO or GRO; going on without, more slowly",
                    port.config().name());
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
