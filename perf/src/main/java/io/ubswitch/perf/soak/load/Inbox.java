package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.Segment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;

/** The Jetty that takes a worker's messages, and its buffers. */
final class Inbox {
    static final String NAME = "soak-inbox";

    /** More than a slice, so that the longest messages need two. */
    static final int MESSAGE_BYTES = 80 << 10;

    private static final int BUFFERS = 256;

    private final Jetty jetty;
    private final Segment buffers;
    private final Ledger ledger;
    private final Arrivals arrivals;
    private final BitSet posted = new BitSet();
    private long nextId;
    private final long[] ids = new long[BUFFERS];

    Inbox(Context context, Jfc completions, int token, Ledger ledger, Arrivals arrivals) {
        this.ledger = ledger;
        this.arrivals = arrivals;
        jetty =
                context.jetty(completions)
                        .token(token)
                        .receiveDepth(BUFFERS)
                        .takesManagement(true)
                        .create();
        buffers = context.register(Arena.ofAuto().allocate((long) BUFFERS * MESSAGE_BYTES, 64));
        refill(BUFFERS);
        jetty.publish(NAME);
    }

    /** Receives have negative ids, and requests positive ones. */
    static boolean owns(Completion completion) {
        return completion.id() < 0;
    }

    /** Posts free buffers, up to so many. */
    void refill(int most) {
        for (int count = 0; count < most && posted.nextClearBit(0) < BUFFERS; count++) {
            int buffer = posted.nextClearBit(0);
            posted.set(buffer);
            ids[buffer] = ~(nextId++ * BUFFERS + buffer);
            jetty.postReceive(ids[buffer], buffers, (long) buffer * MESSAGE_BYTES, MESSAGE_BYTES);
        }
    }

    /** The host is the sender's. */
    void onCompletion(Completion completion, int host) {
        int buffer = (int) (~completion.id() % BUFFERS);
        if (!posted.get(buffer) || ids[buffer] != completion.id()) {
            ledger.report(Check.COMPLETIONS.violated("a receive completed again: %s", completion));
            return;
        }
        posted.clear(buffer);
        if (!completion.isSuccess()) {
            // Only a message over RTP has several packets, and so can be cut off.
            ledger.failed(true, completion.syndrome(), completion.toString());
            return;
        }
        // The sender of a Write reads it back itself.
        long bytes = completion.opcode() == Opcode.RECEIVE_OF_WRITE ? 0 : completion.length();
        MemorySegment message = buffers.memory().asSlice((long) buffer * MESSAGE_BYTES, bytes);
        Label label = Label.of(completion.userHeader());
        if (completion.opcode() == Opcode.RECEIVE_OF_MANAGEMENT) {
            label = Label.of(message.get(ValueLayout.JAVA_INT, Label.MANAGEMENT_OFFSET));
            message = message.asSlice(Label.MANAGEMENT_HEAD_BYTES);
        }
        if (completion.hasImmediate() && completion.immediate() != label.immediate()) {
            ledger.report(Check.DATA.violated("a wrong immediate value came with %s", completion));
        }
        arrivals.accept(host, label, message);
    }

    int postedCount() {
        return posted.cardinality();
    }
}
