package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.network.StoredPacket;
import java.util.ArrayList;
import java.util.List;

/** The packets of a request that came before its turn. */
final class HeldRequest {
    final List<StoredPacket> packets = new ArrayList<>();
    int channel;
}
