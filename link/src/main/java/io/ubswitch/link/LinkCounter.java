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
    /** Datagrams refused because they were not sealed with this link's key, if it has one. */
    WRONG_KEY,
    /** Datagrams refused because a link with a key had seen them before. */
    REPLAYED,
    /** Hellos refused because no workable link follows from the offer in them. */
    UNUSABLE_OFFER
}
