package io.ubswitch.forwarding.meter;

/** What is known of each lane of a port. */
public enum LaneCounter {
    RX_FRAMES,
    RX_BYTES,
    /** Frames handed to the link, which may still fail to send them. */
    TX_FRAMES,
    TX_BYTES,
    MARKED_FRAMES,
    QUEUE_FULL_DROPS,
    QUEUE_TIMEOUT_DROPS,
    /** The time for which frames have waited with no credit to send them. */
    STALLED_NS,
    /** What waits now. */
    QUEUED_BYTES,
    /** What the peer has granted and is not spent now, or {@link LaneMeter#NO_CREDITS}. */
    CREDIT_CELLS
}
