package io.ubswitch.link;

import org.jspecify.annotations.Nullable;

/**
 * What one side of a {@link ReliableLink} may choose without its peer doing the same, the key
 * aside.
 *
 * @param self what this side advertises of itself (§10.4.4)
 * @param sharesCredits whether lanes draw on one pool of credit when sending (§4.6.1.3)
 * @param quietNs how long the peer of a busy link may fail to answer before it is reported quiet,
 *     or {@link #NEVER_QUIET}
 * @param key seals every datagram; both sides need the same
 */
public record LinkOptions(
        Neighbour self, boolean sharesCredits, long quietNs, @Nullable LinkKey key) {
    public static final long NEVER_QUIET = 0;
    public static final LinkOptions PLAIN =
            new LinkOptions(Neighbour.UNKNOWN, false, NEVER_QUIET, null);
}
