package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.support.Pool;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A Jetty's send queue and receive queue. Its id serves as both RCID and TCID. */
public final class WorkQueues {
    /**
     * The depths count work from posting until its completion is polled.
     *
     * @param npiId the network partition whose messages it takes, of those that come over IP
     */
    public record Settings(
            int sendDepth,
            int receiveDepth,
            int token,
            Completions sendCompletions,
            Completions receiveCompletions,
            Service service,
            int npiId,
            boolean takesManagement) {}

    /** Where the TASSNs go on when the send queue has work again after a rest. */
    public int nextTassn;

    private final int id;
    private final Settings settings;
    private final long profileKey;
    private final SendOrder order = new SendOrder();
    private final Pool<Work> requests = new Pool<>(() -> new Work(this));
    private final Pool<Work> receives = new Pool<>(() -> new Work(this));
    private final ArrayDeque<Work> postedReceives = new ArrayDeque<>(0);

    public WorkQueues(int id, Settings settings) {
        this.id = id;
        this.settings = settings;
        profileKey = settings.service().profile().key();
    }

    public int id() {
        return id;
    }

    public Settings settings() {
        return settings;
    }

    public Service service() {
        return settings.service();
    }

    public long profileKey() {
        return profileKey;
    }

    public SendOrder order() {
        return order;
    }

    public int freeSendSlots() {
        return settings.sendDepth() - requests.inUse();
    }

    public int freeReceiveSlots() {
        return settings.receiveDepth() - receives.inUse();
    }

    /** Takes a place in the send queue. */
    public Work newRequest(int opcode, long workId, Region region, long offset, long length) {
        if (freeSendSlots() == 0) {
            throw full("send", settings.sendDepth());
        }
        return requests.take().begin(opcode, workId, region, offset, length);
    }

    public void postReceive(long workId, Region region, long offset, long length) {
        if (freeReceiveSlots() == 0) {
            throw full("receive", settings.receiveDepth());
        }
        postedReceives.addLast(receives.take().begin(Work.RECEIVE, workId, region, offset, length));
    }

    /** The buffer for a message that begins now, if one is posted. */
    public @Nullable Work takeReceive() {
        return postedReceives.pollFirst();
    }

    public void flushReceives() {
        for (Work work = takeReceive(); work != null; work = takeReceive()) {
            work.fail(Syndrome.JETTY_CLOSED);
            work.complete();
        }
    }

    void complete(Work work) {
        if (work.opcode == Work.RECEIVE) {
            settings.receiveCompletions().add(work);
        } else if (work.wantsCompletion || work.hasFailed()) {
            settings.sendCompletions().add(work);
        } else {
            work.recycle();
        }
    }

    void recycle(Work work) {
        (work.opcode == Work.RECEIVE ? receives : requests).give(work);
    }

    private IllegalStateException full(String queue, int depth) {
        return new IllegalStateException(
                "the %s queue of Jetty %d is full at %d entries; poll for completions first, or raise its depth"
                        .formatted(queue, id, depth));
    }
}
