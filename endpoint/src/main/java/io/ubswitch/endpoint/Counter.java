package io.ubswitch.endpoint;

/** What a context counts from the moment it opens. Later versions may add values. */
public enum Counter {
    /** Frames handed to the link, acknowledgements included. */
    FRAMES_SENT,
    /** Frames that the link delivered, dropped ones included. */
    FRAMES_RECEIVED,
    /** Packets that the transport sent again, from end to end. */
    RETRANSMITS,
    /** Datagrams that the link sent again, over its one hop. */
    LINK_RETRANSMITS,
    /** Requests sent again because the receiver was not ready. */
    RNR_RETRIES,
    /** Congestion notifications (CNPs) that peers have sent to this side. */
    CONGESTION_NOTIFICATIONS,
    /** Frames dropped for a wrong ICRC. */
    ICRC_ERRORS,
    /** Frames dropped for any fault; {@link Context#count(Syndrome)} tells them apart. */
    DROPPED_FRAMES,
    /** Peers' requests that this side refused; each raised an {@link Event}. */
    REFUSED_REQUESTS,
    /** Datagrams that the kernel dropped because the socket's buffer was full. */
    SOCKET_DROPS
}
