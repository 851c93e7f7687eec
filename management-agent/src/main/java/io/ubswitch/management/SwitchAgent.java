package io.ubswitch.management;

import io.ubswitch.link.Neighbour;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Answers the frames that are for a switch itself, and begins the switch's own pings and traces.
 * One thread uses it. It has no timers: whoever asks decides how long to wait.
 */
public final class SwitchAgent {
    /**
     * A ping that was begun.
     *
     * @param dropped why it could not leave the switch, or else empty
     */
    public record Ping(long id, String dropped) {}

    private final SwitchNode node;
    private final RandomGenerator random;
    private final Pinger pinger;
    private final Tracer tracer;

    /** The ids that {@code random} gives are all that keeps a stranger from forging a reply. */
    public SwitchAgent(SwitchNode node, RandomGenerator random, Consumer<Reply> listener) {
        this.node = node;
        this.random = random;
        pinger = new Pinger(node, listener);
        tracer = new Tracer(node, listener);
    }

    /** Takes a whole frame for the switch's CNA, or from a neighbour. Any content is safe. */
    public void onFrame(int port, MemorySegment frame, long nowNs) {
        if (Lph.cfg(frame, 0) == Cfg.NEIGHBOUR) {
            tracer.onFrame(port, frame, nowNs);
        } else {
            pinger.onFrame(port, frame, nowNs);
        }
    }

    /** The switch must have a CNA, for the reply to come back to. */
    public Ping ping(int cna, int vl, int lbf, int dataBytes, long nowNs) {
        if (node.cna() == SwitchNode.NO_CNA) {
            throw new IllegalStateException("a switch without a CNA cannot ping");
        }
        var request = new Echo(false, newId(), node.cna(), cna, vl, lbf, dataBytes);
        return new Ping(request.id(), pinger.ping(request, nowNs));
    }

    /**
     * Follows a flow from here, and returns the id that each hop's reply will have.
     *
     * @param ingress the port that its frames come in by, or {@link SwitchNode#SELF}
     */
    public long trace(Flow flow, int ingress, long nowNs) {
        long id = newId();
        tracer.trace(id, ingress, flow.head(), nowNs);
        return id;
    }

    /**
     * The name of the port by which a flow would go straight to an endpoint, or else empty. An
     * endpoint that advertises its CNA does not count for a CNA flow, since a route is less exact.
     */
    public String portToEndpoint(Flow flow) {
        int port = node.route(flow.head()).port();
        if (port == SwitchNode.SELF) {
            return "";
        }
        Neighbour peer = node.neighbour(port);
        boolean hasOtherCna = flow instanceof Flow.Cna && peer.cna() != 0;
        return peer.isKnown() && !peer.isSwitch() && !hasOtherCna ? node.portName(port) : "";
    }

    /** The name of the port that a flow is routed to, or else empty. */
    public String portOf(Flow flow) {
        int port = node.route(flow.head()).port();
        return port == SwitchNode.SELF ? "" : node.portName(port);
    }

    private long newId() {
        return random.nextLong(1L << Echo.ID_BITS);
    }
}
