package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.support.Chain;
import io.ubswitch.endpoint.support.IntMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The open flows of all conduits, by initiator and RCID. A table in each conduit would stay as
 * large as the most Jetties that ever used it together, which comes to peers times Jetties.
 */
final class FlowTable {
    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final int RCID_BITS = 20;

    /** The flows that have a sequence context, which can outlast their conduit's activity. */
    private final IntMap<Chain<Flow>> contextsByRcId = new IntMap<>();

    private @Nullable Flow[] buckets = new Flow[16];
    private int size;
    private int initiators;

    /** Gives an initiator a number that spreads its flows. It need not be unique. */
    int nextSalt() {
        return initiators++ << RCID_BITS;
    }

    @Nullable Flow find(Initiator initiator, int rcId) {
        Flow flow = buckets[bucketOf(initiator, rcId)];
        while (flow != null && !(flow.rcId() == rcId && flow.initiator().equals(initiator))) {
            flow = flow.nextInBucket;
        }
        return flow;
    }

    void add(Flow flow) {
        if (++size > buckets.length) {
            grow();
        }
        link(flow);
    }

    void onContextGranted(Flow flow) {
        Chain<Flow> holders = contextsByRcId.get(flow.rcId());
        if (holders == null) {
            holders = new Chain<>();
            contextsByRcId.put(flow.rcId(), holders);
        }
        holders.add(flow.amongContexts);
    }

    List<Flow> withContext(int rcId) {
        Chain<Flow> holders = contextsByRcId.get(rcId);
        return holders == null ? List.of() : holders.items();
    }

    void remove(Flow flow) {
        unlink(flow);
        size--;
        if (flow.scid() != Flow.NO_CONTEXT) {
            Chain<Flow> holders = requireNonNull(contextsByRcId.get(flow.rcId()));
            holders.remove(flow.amongContexts);
            if (holders.size() == 0) {
                contextsByRcId.remove(flow.rcId());
            }
        }
    }

    private void link(Flow flow) {
        int bucket = bucketOf(flow.initiator(), flow.rcId());
        flow.nextInBucket = buckets[bucket];
        buckets[bucket] = flow;
    }

    private void unlink(Flow flow) {
        int bucket = bucketOf(flow.initiator(), flow.rcId());
        Flow before = requireNonNull(buckets[bucket]);
        if (before.equals(flow)) {
            buckets[bucket] = flow.nextInBucket;
        } else {
            while (!flow.equals(before.nextInBucket)) {
                before = requireNonNull(before.nextInBucket);
            }
            before.nextInBucket = flow.nextInBucket;
        }
        flow.nextInBucket = null;
    }

    private void grow() {
        @Nullable Flow[] old = buckets;
        buckets = new Flow[2 * old.length];
        for (Flow head : old) {
            for (Flow flow = head; flow != null; ) {
                Flow next = flow.nextInBucket;
                link(flow);
                flow = next;
            }
        }
    }

    private int bucketOf(Initiator initiator, int rcId) {
        return ((initiator.salt + rcId) * GOLDEN_RATIO)
                >>> Integer.numberOfLeadingZeros(buckets.length - 1);
    }
}
