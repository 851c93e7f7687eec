package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.JettyState;
import java.util.List;

/**
 * A receive queue alone. Peers can send to it, and Jetties can {@linkplain JettyBuilder#sharedJfr
 * share} it, so that one stock of buffers serves them all. Any thread may use it.
 */
public final class Jfr implements Receiver {
    final Inbox inbox;

    private final WorkQueues queues;
    private final Names names;

    Jfr(Driver driver, WorkQueues queues) {
        this.queues = queues;
        names = Names.ofJetty(driver, "JFR", queues.id());
        inbox = new Inbox(driver, queues, names);
    }

    @Override
    public int id() {
        return queues.id();
    }

    @Override
    public Jfr publish(String name) {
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

    @Override
    public JettyState state() {
        try (var _ = names.driver.hold()) {
            return queues.lifecycle().state();
        }
    }

    @Override
    public void setState(JettyState state) {
        names.whileOpen(() -> names.driver.engine().setState(queues, state));
    }

    /** Ends the JFR. Jetties that share it drop their messages from now on. */
    @Override
    public void close() {
        names.close(engine -> engine.closeJetty(queues));
    }
}
