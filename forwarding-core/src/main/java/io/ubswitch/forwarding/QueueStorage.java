package io.ubswitch.forwarding;

import io.ubswitch.forwarding.queue.PagePool;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.wire.link.Lph;

/** What a shard reserves, so that no frame which was promised storage goes without. */
final class QueueStorage {
    private QueueStorage() {}

    /** Every link's credit may be spent on this shard's ports, on top of their own limits. */
    static long forQueues(SwitchSettings settings, int shard) {
        long frameBytes = settings.ports().stream().mapToLong(PortSettings::grantedBytes).sum();
        int[] ownPorts = settings.portsOf(shard);
        for (int port : ownPorts) {
            frameBytes +=
                    (long) LinkSettings.MAX_LANES
                            * settings.ports().get(port).queues().limitBytes();
        }
        long queues =
                (long) ownPorts.length * LinkSettings.MAX_LANES * (settings.ports().size() + 1);
        return Math.min(PagePool.MAX_QUEUE_BYTES, PagePool.bytesFor(frameBytes, queues));
    }

    /**
     * The backlogs may get one batch of input, all that a lookup thread had in its ring, and all
     * that waited for a port that has failed.
     */
    static long forCrossings(SwitchSettings settings, int shard, boolean hasLookupThread) {
        if (settings.shardCount() == 1 && !hasLookupThread) {
            return 0;
        }
        long frameBytes =
                Shard.MAX_INPUT_BYTES + (long) LookupStage.RING_SLOTS * Lph.MAX_FRAME_LENGTH;
        return PagePool.bytesFor(frameBytes, settings.shardCount())
                + (settings.shardCount() == 1 ? 0 : forQueues(settings, shard));
    }
}
