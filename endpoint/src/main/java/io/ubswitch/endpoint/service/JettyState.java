package io.ubswitch.endpoint.service;

/** The states of a Jetty or a JFS (section 8.2.2.3). A JFR has all but {@link #SUSPEND}. */
public enum JettyState {
    /** Requests fail, and messages are dropped. Receives can be posted for later. */
    RESET,
    /** It works. */
    READY,
    /** After a failure: what has started finishes, the rest is flushed, messages still arrive. */
    SUSPEND,
    /** All work is flushed, and messages are dropped. The only way out is to {@link #RESET}. */
    ERROR
}
