package io.ubswitch.forwarding;

/** What a port counts, drops aside. */
public enum PortCounter {
    RX_FRAMES,
    RX_BYTES,
    TX_FRAMES,
    TX_BYTES,
    /** Received frames that were addressed to the switch. */
    LOCAL_FRAMES,
    /** Those of the local frames that came faster than the switch could read them. */
    UNHEARD_FRAMES,
    /** Frames that the switch made itself, for this port to send. */
    ORIGINATED_FRAMES,
    MARKED_FRAMES,
    /** What waits in the port's queues now; unlike the others, it also falls. */
    QUEUED_BYTES
}
