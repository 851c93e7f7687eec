package io.ubswitch.endpoint.channel;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What a member knows of one other. */
final class Peer {
    final Member member;
    final Line line;

    /** Its latest report. All that it has sent since belongs to that round. */
    @Nullable Report report;

    /** The pages that it receives, as agreed in the last round. */
    BitSet reads = new BitSet();

    /** The pages whose contents it is still to get from here. */
    BitSet owedPages = new BitSet();

    long suppliedRound;
    long readyRound;
    int silentTicks;

    // Batches of this member's: applied <= probed <= owed.
    long applied;
    long probed;
    long owed;

    /** The last position of the total order that it holds, as the sequencer knows it. */
    long held;

    Peer(Member member, Line line) {
        this.member = member;
        this.line = line;
    }

    long round() {
        return report == null ? 0 : report.round();
    }
}
