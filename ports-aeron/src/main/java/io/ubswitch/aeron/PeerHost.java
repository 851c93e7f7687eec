package io.ubswitch.aeron;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the peer's messages on a UDP channel from a stranger's. Only the host counts, since a
 * driver sends from any free port. One thread uses it.
 */
final class PeerHost {
    private static final int MAX_REMEMBERED_SENDERS = 256;

    private final List<InetAddress> addresses;

    /** Remembered so that only a sender's first message allocates. */
    private final Map<String, Boolean> verdicts = new HashMap<>();

    /** The endpoint is that of the peer's channel, as HOST:PORT. */
    PeerHost(String endpoint) throws IOException {
        addresses = resolve(hostOf(endpoint));
    }

    /**
     * The address to send from, or null for any. The peer accepts only the host that it sends to,
     * which the kernel might not choose.
     */
    @Nullable String sourceFor(String listen) throws IOException {
        InetAddress own = resolve(hostOf(listen)).getFirst();
        if (own.isAnyLocalAddress()) {
            return null;
        }
        if (addresses.stream().noneMatch(address -> address.getClass() == own.getClass())) {
            throw new IOException(
                    "listen " + listen + " and its peer must both be IPv4 or both IPv6");
        }
        return hostOf(listen) + ":0";
    }

    private static List<InetAddress> resolve(String host) throws IOException {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException failure) {
            throw new IOException("cannot find the address of " + host, failure);
        }
    }

    /** An IPv6 address keeps its brackets, if it has any. */
    private static String hostOf(String endpoint) {
        return endpoint.substring(0, Math.max(0, endpoint.lastIndexOf(':')));
    }

    /** Takes an image's source identity, which drivers write as an address, a colon and a port. */
    boolean isSourceOf(String sourceIdentity) {
        Boolean verdict = verdicts.get(sourceIdentity);
        if (verdict == null) {
            if (verdicts.size() == MAX_REMEMBERED_SENDERS) {
                verdicts.clear();
            }
            verdict = hasAddress(hostOf(sourceIdentity));
            verdicts.put(sourceIdentity, verdict);
        }
        return verdict;
    }

    private boolean hasAddress(String literal) {
        try {
            return addresses.contains(InetAddress.ofLiteral(literal));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
