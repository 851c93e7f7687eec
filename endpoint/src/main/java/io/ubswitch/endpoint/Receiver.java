package io.ubswitch.endpoint;

import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.JettyState;
import java.util.List;

/** What peers send messages to: a {@link Jetty} or a {@link Jfr}. */
public sealed interface Receiver extends AutoCloseable permits Jetty, Jfr {
    /** Its number within its context, as completions and events give it. */
    int id();

    /**
     * Lets peers import it under a name of 1 to 255 bytes, until it is closed. They need its token
     * as well.
     *
     * @return itself
     * @throws IllegalArgumentException if another Jetty, JFR or group of the context has the name
     */
    Receiver publish(String name);

    /** A short text that a peer can import it by. It does not hold the token. */
    String descriptor();

    /** What senders must present. */
    Token token();

    /** Offers a buffer for one message. Buffers are used in posting order. */
    void postReceive(long id, Segment to, long offset, long length);

    /** Posts all of these {@linkplain WorkRequest#receive receives}, or throws and posts none. */
    void postReceives(List<WorkRequest> receives);

    /** How many more receives can be posted now. */
    int freeReceiveSlots();

    /** Asks for one {@link EventKind#RECEIVE_LIMIT} when a message leaves fewer receives posted. */
    void setReceiveLimit(int count);

    /** Its state now. */
    JettyState state();

    /** Changes its state, as {@link Jfs#setState} says. */
    void setState(JettyState state);

    /** Ends it. Its unfinished work completes at once, as flushed. */
    @Override
    void close();
}
