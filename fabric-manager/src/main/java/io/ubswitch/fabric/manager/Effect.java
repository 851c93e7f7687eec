package io.ubswitch.fabric.manager;

import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.ScanPacket;
import java.util.Map;

/** What a manager wants done, in this order. */
public sealed interface Effect {
    /** Hands a request to the node that the manager runs on. */
    record Send(ScanPacket request) implements Effect {}

    /** Makes the CNAs durable, before any node hears of them. */
    record Store(Map<Guid, Integer> cnas) implements Effect {}

    /** Tells the operator. */
    record Log(boolean isWarning, String text) implements Effect {}
}
