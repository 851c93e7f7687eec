package io.ubswitch.endpoint.service;

/** What a Jetty does when one of its requests fails (section 8.2.2.3). */
public enum ExceptionMode {
    /** It goes on with later requests. */
    CONTINUE,
    /** It enters {@link JettyState#SUSPEND}, and starts nothing until it is made ready again. */
    SUSPEND
}
