package io.ubswitch.endpoint.service;

/** How a Jetty group chooses the member that takes a message (section 8.2.2.2). */
public enum GroupPolicy {
    /** The sender's hint, modulo the number of members. */
    HASH,
    /** Each member in turn. */
    ROUND_ROBIN,
    /** The member with the most receives posted. */
    DEPTH
}
