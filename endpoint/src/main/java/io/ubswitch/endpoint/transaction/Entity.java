package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.RegionTable;
import io.ubswitch.endpoint.support.IdTable;
import io.ubswitch.endpoint.support.Pool;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What the transactions with all peers share: segments, Jetties, pools and refusals. */
public final class Entity {
    private static final int MAX_REFUSALS = 256;

    /** A request that this side refused. The address and length are 0 for a message. */
    public record Refusal(
            Syndrome syndrome, int peerCna, int peerJetty, int tassn, long address, long length) {}

    final Pool<Request> requests = new Pool<>(() -> new Request(this));
    final Pool<Response> responses = new Pool<>(() -> new Response(this));
    final Pool<Flow> flows = new Pool<>(() -> new Flow(this));
    final RegionTable regions = new RegionTable();
    final IdTable<WorkQueues> jetties = new IdTable<>("Jetties", WorkQueues.FIRST_ORDINARY_ID);
    final Tally tally;
    final long receiverTimeoutNs;

    private final ArrayDeque<Refusal> refusals = new ArrayDeque<>();

    public Entity(Tally tally, long receiverTimeoutNs) {
        this.tally = tally;
        this.receiverTimeoutNs = receiverTimeoutNs;
    }

    public RegionTable regions() {
        return regions;
    }

    public IdTable<WorkQueues> jetties() {
        return jetties;
    }

    /** The oldest of the latest refusals. */
    public @Nullable Refusal pollRefusal() {
        return refusals.pollFirst();
    }

    /** How many pooled objects are out; none are when the endpoint is at rest. */
    public int objectsInUse() {
        return requests.inUse() + responses.inUse() + flows.inUse();
    }

    void record(Refusal refusal) {
        tally.count(refusal.syndrome());
        if (refusals.size() == MAX_REFUSALS) {
            refusals.removeFirst();
        }
        refusals.addLast(refusal);
    }
}
