package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.support.Pool;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The receives of a Jetty or a JFR. Several Jetties may take from that of one JFR. */
public final class ReceiveQueue {
    private final WorkQueues owner;
    private final Pool<Work> receives;
    private final ArrayDeque<Work> posted = new ArrayDeque<>(0);
    private int limit;

    ReceiveQueue(WorkQueues owner) {
        this.owner = owner;
        receives = new Pool<>(() -> new Work(owner));
    }

    public WorkQueues owner() {
        return owner;
    }

    public int freeSlots() {
        return owner.settings().receiveDepth() - receives.inUse();
    }

    /** One event is raised when a message leaves fewer receives than this. */
    public void setLimit(int count) {
        limit = count;
    }

    /** Takes a place in the queue. */
    public Work newReceive(long workId, Region region, long offset, long length) {
        if (freeSlots() == 0) {
            throw owner.full("receive", owner.settings().receiveDepth());
        }
        return receives.take().begin(Work.RECEIVE, workId, region, offset, length);
    }

    public void post(Work work) {
        posted.addLast(work);
        if (owner.lifecycle().state() == JettyState.ERROR) {
            flush(Syndrome.JETTY_IN_ERROR);
        }
    }

    /** Takes back a receive, unless a message has begun to fill it. The caller recycles it. */
    public boolean withdraw(Work work) {
        return posted.remove(work);
    }

    /** The buffer for a message that begins now, if one is posted. */
    public @Nullable Work take() {
        Work work = posted.pollFirst();
        if (posted.size() < limit) {
            limit = 0;
            owner.raise(EventKind.RECEIVE_LIMIT, Syndrome.NONE, 0);
        }
        return work;
    }

    public void flush(Syndrome cause) {
        for (Work work = posted.pollFirst(); work != null; work = posted.pollFirst()) {
            work.fail(cause);
            work.complete();
        }
    }

    public int size() {
        return posted.size();
    }

    void recycle(Work work) {
        receives.give(work);
    }
}
