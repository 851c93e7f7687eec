package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.PortView;

/** Gives each frame its egress port, or else hands it to the switch itself or drops it. */
final class RouteStage implements EventPoller.Handler<FrameSlot> {
    private final Router router;
    private final SwitchPort[] ports;
    private final Mailslot toLocalNode;
    private final CreditReturns credits;

    RouteStage(Router router, SwitchPort[] ports, Mailslot toLocalNode, CreditReturns credits) {
        this.router = router;
        this.ports = ports;
        this.toLocalNode = toLocalNode;
        this.credits = credits;
    }

    void beginBatch() {
        router.beginBatch();
    }

    @Override
    public boolean onEvent(FrameSlot slot, long sequence, boolean endOfBatch) {
        int ingress = Origin.port(slot.origin);
        if (slot.egressPort != FrameSlot.NOWHERE) {
            reroute(slot, ingress);
            return true;
        }
        int verdict = router.route(slot.buffer, slot.offset, slot.length, ingress);
        if (Origin.isTraced(slot.origin)) {
            ports[ingress].tap().routed(slot, verdict, router);
        }
        carryOut(slot, verdict);
        return true;
    }

    /** Does the rest for a frame that has been through a {@link LookupStage}. */
    void conclude(FrameSlot slot) {
        int verdict = slot.egressPort;
        slot.egressPort = FrameSlot.NOWHERE;
        if (Origin.isTraced(slot.origin)) {
            beginBatch();
            onEvent(slot, 0, false);
        } else {
            carryOut(slot, verdict);
        }
    }

    private void carryOut(FrameSlot slot, int verdict) {
        if (Verdict.isPort(verdict)) {
            slot.egressPort = verdict;
        } else {
            finish(slot, ports[Origin.port(slot.origin)], verdict);
        }
    }

    /**
     * The frame's port has failed, or begun to drain. With no better way it goes back there, unless
     * the link went down, which drops what it had to send (§4.2).
     */
    private void reroute(FrameSlot slot, int ingress) {
        SwitchPort failed = ports[slot.egressPort];
        int verdict = router.reroute(slot.buffer, slot.offset, slot.length, ingress);
        boolean isDrained = failed.health() == PortView.DRAINED;
        if (Verdict.isPort(verdict)
                && verdict != slot.egressPort
                && !(isDrained && ports[verdict].health() == PortView.DRAINED)
                && Verdict.isPort(
                        router.move(slot.buffer, slot.offset, ingress, slot.egressPort, verdict))) {
            if (Origin.isTraced(slot.origin)) {
                failed.tap().routed(slot, verdict, router);
            }
            slot.egressPort = verdict;
        } else if (!failed.isQuiet() && !isDrained) {
            drop(slot, failed, DropReason.LINK_DOWN);
            credits.giveBack(slot.origin);
            slot.egressPort = FrameSlot.NOWHERE;
        }
    }

    private void finish(FrameSlot slot, SwitchPort ingress, int verdict) {
        if (verdict == Verdict.LOCAL) {
            ingress.counters().increment(PortCounter.LOCAL_FRAMES);
            if (!toLocalNode.offer(slot.buffer, slot.offset, slot.length, slot.origin, 0)) {
                ingress.counters().increment(PortCounter.UNHEARD_FRAMES);
            }
        } else {
            drop(slot, ingress, Verdict.reason(verdict));
        }
        credits.giveBack(slot.origin);
    }

    private static void drop(FrameSlot slot, SwitchPort port, DropReason reason) {
        port.tap().dropped(reason, slot.buffer, slot.offset, slot.length, slot.origin);
    }
}
