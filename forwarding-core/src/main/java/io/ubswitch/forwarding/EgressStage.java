package io.ubswitch.forwarding;

import com.lmax.disruptor.EventPoller;

/** Hands each routed frame to its port's output, or towards the shard that owns that port. */
final class EgressStage implements EventPoller.Handler<FrameSlot> {
    /**
     * Takes a frame; it copies the bytes unless they will have been sent by the end of the batch.
     */
    interface Target {
        void accept(FrameSlot slot);
    }

    private final Target[] targetByPort;
    private final Agenda agenda;

    EgressStage(Target[] targetByPort, Agenda agenda) {
        this.targetByPort = targetByPort;
        this.agenda = agenda;
    }

    @Override
    public boolean onEvent(FrameSlot slot, long sequence, boolean endOfBatch) {
        if (slot.egressPort != FrameSlot.NOWHERE) {
            targetByPort[slot.egressPort].accept(slot);
        }
        if (endOfBatch) {
            agenda.serviceActivePorts(); // The frames' memory is reused once this batch returns.
        }
        return true;
    }
}
