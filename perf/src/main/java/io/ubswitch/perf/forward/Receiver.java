package io.ubswitch.perf.forward;

import io.ubswitch.link.DownCause;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.wire.link.Lph;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Takes what one link delivers: tallies the test frames and gives back every frame's credit. */
final class Receiver implements LinkListener {
    private static final long NOT_READ = -1;

    private final Tally tally;
    private final int frameBytes;
    private final LongSupplier clock;
    private final int[] owedCredit = new int[LinkSettings.MAX_LANES];
    private long arrivalNs;
    private @Nullable DownCause downCause;

    Receiver(Tally tally, int frameBytes, LongSupplier clock) {
        this.tally = tally;
        this.frameBytes = frameBytes;
        this.clock = clock;
    }

    /** Returns 0 if nothing was waiting. */
    int receive(Attachment attachment, ReceiveBatch batch) {
        arrivalNs = NOT_READ;
        int count = attachment.socket().receive(batch, attachment.link());
        for (int lane = 0; lane < owedCredit.length; lane++) {
            if (owedCredit[lane] > 0) {
                attachment.link().release(lane, owedCredit[lane]);
                owedCredit[lane] = 0;
            }
        }
        return count;
    }

    void checkStillUp(Attachment attachment) throws IOException {
        if (downCause != null) {
            throw new IOException(
                    "the link to %s went down: %s"
                            .formatted(attachment.switchAddress(), downCause.description()));
        }
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        if (credit > 0) {
            owedCredit[Lph.vl(buffer, offset)] += credit;
        }
        if (length == frameBytes) {
            // Read after the system call, so that no frame seems to arrive before it did.
            if (arrivalNs == NOT_READ) {
                arrivalNs = clock.getAsLong();
            }
            tally.onArrival(
                    TestFrames.serial(buffer, offset),
                    TestFrames.timeNs(buffer, offset),
                    arrivalNs);
        }
    }

    @Override
    public void onDown(DownCause cause) {
        downCause = cause;
    }
}
