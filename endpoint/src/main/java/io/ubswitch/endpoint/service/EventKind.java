package io.ubswitch.endpoint.service;

/** What an asynchronous event is about. Later versions may add values. */
public enum EventKind {
    /** This side refused a peer's request. The syndrome names the check. */
    REQUEST_REFUSED,
    /** A peer fell silent, or broke the protocol. */
    PEER_FAULT,
    /** A port's link failed. */
    PORT_DOWN,
    /** That link works again. */
    PORT_ACTIVE,
    /** A failed request has suspended its Jetty. The syndrome is the request's. */
    JETTY_SUSPENDED,
    /** All of a suspended Jetty's requests have their completions, so it can be made ready. */
    FLUSH_DONE,
    /** A fault has put a Jetty, a JFS or a JFR in the Error state. */
    JETTY_ERROR,
    /** Fewer receives are posted than the limit that was set. */
    RECEIVE_LIMIT
}
