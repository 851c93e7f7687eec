package io.ubswitch.forwarding;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.link.Neighbour;
import io.ubswitch.management.Hop;
import io.ubswitch.management.SwitchNode;
import java.lang.foreign.MemorySegment;
import java.util.function.IntPredicate;

/** A switch as its management agent sees it. It belongs to the thread of the {@link LocalNode}. */
public final class ManagedSwitch implements SwitchNode {
    private final Switch core;
    private final LocalNode localNode;
    private final IntPredicate leavesFabric;

    /** A port that {@code leavesFabric} carries IP packets, and so no messages for a neighbour. */
    public ManagedSwitch(Switch core, IntPredicate leavesFabric) {
        this.core = core;
        localNode = core.localNode();
        this.leavesFabric = leavesFabric;
    }

    @Override
    public String name() {
        return core.settings().name();
    }

    @Override
    public int cna() {
        return core.cna();
    }

    @Override
    public String portName(int port) {
        return core.port(port).name();
    }

    @Override
    public Neighbour neighbour(int port) {
        return core.port(port).link().neighbour();
    }

    @Override
    public Decision route(MemorySegment frame) {
        return decide(SELF, frame);
    }

    @Override
    public Decision rehearse(int ingress, MemorySegment head) {
        Decision routed = decide(ingress, head);
        if (!routed.goesOn()) {
            return routed;
        }
        int port = routed.port();
        DropReason refusal = core.port(port).rehearse(head);
        if (refusal != null) {
            return new Decision(port, refusal.label());
        }
        return leavesFabric.test(port) ? new Decision(port, Hop.LEFT_FABRIC) : routed;
    }

    @Override
    public boolean send(int port, MemorySegment frame) {
        return localNode.send(port, frame, 0, (int) frame.byteSize());
    }

    private Decision decide(int ingress, MemorySegment frame) {
        int verdict =
                localNode.route(
                        ingress == SELF ? LocalNode.SELF : ingress,
                        frame,
                        0,
                        (int) frame.byteSize());
        if (Verdict.isPort(verdict)) {
            return new Decision(verdict, "");
        }
        return new Decision(
                SELF, verdict == Verdict.LOCAL ? Hop.ARRIVED : Verdict.reason(verdict).label());
    }
}
