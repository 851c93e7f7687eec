package io.ubswitch.forwarding;

/** What a port counts, drops aside. */
public enum PortCounter {
    RX_FRAMES,
    RX_BYTES,
    TX_FRAMES,
    TX_BYTES,
    /** Received frames that were addressed to the switch. */
    LOCAL_FRAMES,
    MARKED_FRAMES,
    /** What waits in the port's queues now; unlike the others, it also falls. */
    QUEUED_BYTES
}
