package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.ReceiveGroup;
import io.ubswitch.endpoint.jetty.Remote;

/**
 * Several Jetties or JFRs behind one id. Peers import it like a Jetty, and its policy chooses the
 * member for each message, with no thread of the application. A member that is closed, in Reset or
 * in Error is passed over. Any thread may use it.
 */
public final class JettyGroup implements AutoCloseable {
    private final ReceiveGroup group;
    private final Names names;

    JettyGroup(Driver driver, ReceiveGroup group) {
        this.group = group;
        names = Names.ofJetty(driver, "Jetty group", Remote.GROUP | group.id());
    }

    /** Its number within its context. */
    public int id() {
        return group.id();
    }

    /** As {@link Receiver#publish}. */
    public JettyGroup publish(String name) {
        names.publish(name);
        return this;
    }

    /** As {@link Receiver#descriptor}. */
    public String descriptor() {
        return names.descriptor();
    }

    /** What senders must present, in place of a member's token. */
    public Token token() {
        return new Token(names, group.tokens());
    }

    /** Ends the group. Its members live on. */
    @Override
    public void close() {
        names.close(engine -> engine.entity().jetties().removeGroup(group));
    }
}
