package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.memory.Tokens;
import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.support.Pool;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import org.jspecify.annotations.Nullable;

/**
 * A Jetty's send queue and receive queue. Its id serves as both RCID and TCID. A JFS has a receive
 * depth of 0, and a JFR a send depth of 0.
 */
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

    /** Hears of a Jetty's events. After {@code JETTY_ERROR} it must flush the Jetty, but later. */
    public interface Listener {
        void onEvent(WorkQueues jetty, EventKind kind, Syndrome cause, int peerCna);

        void onFailedWork(Work work);
    }

    /** Where the TASSNs go on when the send queue has work again after a rest. */
    public int nextTassn;

    private final int id;
    private final Settings settings;
    private final long profileKey;
    private final Tokens tokens;
    private final SendOrder order = new SendOrder();
    private final Lifecycle lifecycle = new Lifecycle(this);
    private final Pool<Work> requests = new Pool<>(() -> new Work(this));
    private ReceiveQueue receives = new ReceiveQueue(this);
    private @Nullable Listener listener;
    private @Nullable Remote partner;

    public WorkQueues(int id, Settings settings) {
        this.id = id;
        this.settings = settings;
        profileKey = settings.service().profile().key();
        tokens = new Tokens(settings.token());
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

    public Tokens tokens() {
        return tokens;
    }

    public SendOrder order() {
        return order;
    }

    public Lifecycle lifecycle() {
        return lifecycle;
    }

    /** Its own, or those of the JFR that it shares. */
    public ReceiveQueue receives() {
        return receives;
    }

    public void shareReceivesOf(WorkQueues jfr) {
        receives = jfr.receives;
    }

    public void setListener(Listener value) {
        listener = value;
    }

    /** The Jetty that it is bound to, in the one-to-one model. */
    public @Nullable Remote partner() {
        return partner;
    }

    public void setPartner(@Nullable Remote value) {
        partner = value;
    }

    /** Why a bound Jetty cannot post this request, or null if it can. */
    public @Nullable String objectionOfBinding(Work work) {
        if (partner == null) {
            return null;
        }
        int addressee =
                work.opcode == TaOpcode.WRITE_WITH_IMMEDIATE ? work.secondId : work.remoteId;
        boolean isToPartner =
                work.peerCna == partner.cna()
                        && (!TaOpcode.isMessage(work.opcode)
                                || ((addressee ^ partner.id()) & (Remote.GROUP | Remote.ID_MASK))
                                        == 0);
        return isToPartner
                ? null
                : "Jetty %d is bound to Jetty %d of 0x%06X, and posts to nothing else"
                        .formatted(id, partner.id() & Remote.ID_MASK, partner.cna());
    }

    public boolean hasReceiveQueue() {
        return receives.owner().settings.receiveDepth() > 0;
    }

    public boolean takesMessages() {
        return lifecycle.takesMessages() && receives.owner().lifecycle.takesMessages();
    }

    public int freeSendSlots() {
        return settings.sendDepth() - requests.inUse();
    }

    public int freeReceiveSlots() {
        return receives.freeSlots();
    }

    /** Takes a place in the send queue. */
    public Work newRequest(int opcode, long workId, Region region, long offset, long length) {
        if (freeSendSlots() == 0) {
            throw full("send", settings.sendDepth());
        }
        return requests.take().begin(opcode, workId, region, offset, length);
    }

    public void postReceive(long workId, Region region, long offset, long length) {
        receives.post(receives.newReceive(workId, region, offset, length));
    }

    /** Those of a shared JFR stay for its other users. */
    public void flushReceives(Syndrome cause) {
        if (equals(receives.owner())) {
            receives.flush(cause);
        }
    }

    void complete(Work work) {
        if (work.opcode == Work.RECEIVE) {
            deliver(work);
        } else {
            lifecycle.complete(work);
        }
    }

    void deliver(Work work) {
        if (!work.wantsCompletion && !work.hasFailed()) {
            work.recycle();
            return;
        }
        if (work.hasFailed() && listener != null) {
            listener.onFailedWork(work);
        }
        Completions completions =
                work.opcode == Work.RECEIVE
                        ? settings.receiveCompletions()
                        : settings.sendCompletions();
        if (completions.isFull() && lifecycle.takesMessages() && lifecycle.stop()) {
            raise(EventKind.JETTY_ERROR, Syndrome.JFC_OVERFLOW, 0);
        }
        completions.add(work);
    }

    void recycle(Work work) {
        if (work.opcode == Work.RECEIVE) {
            receives.recycle(work);
        } else {
            requests.give(work);
        }
    }

    void raise(EventKind kind, Syndrome cause, int peerCna) {
        if (listener != null) {
            listener.onEvent(this, kind, cause, peerCna);
        }
    }

    IllegalStateException full(String queue, int depth) {
        return new IllegalStateException(
                "the %s queue of Jetty %d is full at %d entries; poll for completions first, or raise its depth"
                        .formatted(queue, id, depth));
    }
}
