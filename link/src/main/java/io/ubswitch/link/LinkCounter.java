package io.ubswitch.link;

/** What a link counts. */
public enum LinkCounter {
    /** Sessions that reached the Normal state. */
    SESSIONS,
    /** Datagrams sent again. */
    RETRANSMITS,
    /** Datagrams refused because they use another version of the link protocol. */
    WRONG_VERSION,
    /** Datagrams refused because they belong to no current session. */
    WRONG_SESSION,
    /** Hellos refused because no workable link follows from the offer in them. */
    UNUSABLE_OFFER
}
