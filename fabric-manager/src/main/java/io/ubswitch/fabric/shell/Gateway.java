package io.ubswitch.fabric.shell;

import io.ubswitch.management.message.ScanPacket;
import java.io.IOException;
import java.util.List;

/** A switch through which source-routed requests enter a fabric. One thread uses it. */
public interface Gateway {
    /** The most requests, and the most replies and events, in one exchange. */
    int MAX_PACKETS = 256;

    /** Sends the requests, then waits until some replies or events have come, or for this long. */
    List<ScanPacket> exchange(List<ScanPacket> requests, long waitNs)
            throws IOException, InterruptedException;
}
