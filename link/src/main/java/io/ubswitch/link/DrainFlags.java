package io.ubswitch.link;

/**
 * One session's side of a drain. The end that drains says so in every status. The other end then
 * avoids the link, and says that it is clear whenever all that it had for the link is acknowledged.
 */
final class DrainFlags {
    private boolean isDraining;
    private int stampBeforeDrain;
    private boolean isPeerDraining;
    private boolean isPeerClear;
    private int lastStated;

    void setDraining(boolean value, int lastSentStamp) {
        if (value != isDraining) {
            isDraining = value;
            stampBeforeDrain = lastSentStamp;
            isPeerClear = false;
        }
    }

    boolean isPeerDraining() {
        return isPeerDraining;
    }

    /** Whether this end drains, and frames may still be on their way to it. */
    boolean awaitsPeer() {
        return isDraining && !isPeerClear;
    }

    void onData() {
        isPeerClear = false;
    }

    /** A status sent before the peer could know of this drain speaks of an earlier one. */
    void onStatus(int flags, int newestStampSeen) {
        isPeerDraining = (flags & StatusDatagram.DRAINING) != 0;
        isPeerClear = (flags & StatusDatagram.CLEAR) != 0 && newestStampSeen - stampBeforeDrain > 0;
    }

    /**
     * Whether a status should go at once. Data itself tells the peer that this end is not clear.
     */
    boolean hasNews(boolean isClear) {
        lastStated &= isClear ? ~0 : ~StatusDatagram.CLEAR;
        return flags(isClear) != lastStated;
    }

    /** The flags for a status about to be sent. */
    int state(boolean isClear) {
        lastStated = flags(isClear);
        return lastStated;
    }

    private int flags(boolean isClear) {
        return (isDraining ? StatusDatagram.DRAINING : 0) | (isClear ? StatusDatagram.CLEAR : 0);
    }
}
