package io.ubswitch.ports;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import java.io.IOException;

/**
 * Moves one port's datagrams to and from its peer. It never blocks. One thread uses it, except
 * where a method says otherwise.
 */
public interface Carrier extends DatagramSink, AutoCloseable {
    /** Has the poller report the token, which is 0 or more, whenever there is input. */
    void watchWith(Poller poller, int token) throws IOException;

    /**
     * Passes one batch of waiting datagrams to the link, and returns 0 if there was nothing. They
     * stay valid, and the link may change them, until the next receive into that batch.
     */
    int receive(ReceiveBatch batch, Link link);

    /** The largest datagram that may be worth sending. */
    int maxDatagramBytes();

    /** What can wait to be received, counted as the kernel counts a socket's buffer. */
    int receiveBufferBytes();

    /** Datagrams that were dropped on arrival for want of that room. Any thread may ask. */
    long kernelDrops();

    /**
     * Datagrams that this carrier refused because they were not the peer's. A socket never sees
     * those; its {@link StrangerTrap} does. Any thread may ask.
     */
    default long strangerDatagrams() {
        return 0;
    }

    @Override
    void close();
}
