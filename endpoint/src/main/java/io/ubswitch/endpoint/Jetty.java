package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.WorkQueues;
import java.util.List;

/**
 * A send queue and a receive queue under one id, for work with any number of peers. {@link Jfs} has
 * the requests, and {@link Receiver} the receives. Any thread may use it.
 */
public final class Jetty extends Jfs implements Receiver {
    final Inbox inbox;

    Jetty(Driver driver, WorkQueues queues) {
        super(driver, queues);
        inbox = new Inbox(driver, queues, names);
    }

    /**
     * Enters the one-to-one model: from now on it posts only to that Jetty's context, and takes
     * only that Jetty's messages. The other side binds itself.
     *
     * @throws IllegalStateException if it is bound already
     */
    public void bind(RemoteJetty partner) {
        if (partner.isGroup()) {
            throw new IllegalArgumentException("a Jetty cannot be bound to a group");
        }
        try (var _ = driver.hold()) {
            names.requireOpen();
            if (queues.partner() != null) {
                throw new IllegalStateException("Jetty " + id() + " is bound; unbind it first");
            }
            queues.setPartner(partner.remote);
        }
    }

    /** Returns to the many-to-many model. */
    public void unbind() {
        names.whileOpen(() -> queues.setPartner(null));
    }

    @Override
    public Jetty publish(String name) {
        names.publish(name);
        return this;
    }

    @Override
    public String descriptor() {
        return names.descriptor();
    }

    @Override
    public Token token() {
        return new Token(names, queues.tokens());
    }

    @Override
    public void postReceive(long id, Segment to, long offset, long length) {
        inbox.post(id, to, offset, length);
    }

    @Override
    public void postReceives(List<WorkRequest> receives) {
        inbox.post(receives);
    }

    @Override
    public int freeReceiveSlots() {
        return inbox.freeSlots();
    }

    @Override
    public void setReceiveLimit(int count) {
        inbox.setLimit(count);
    }
}
