package io.ubswitch.lab.run;

import io.ubswitch.lab.plan.Operation;
import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Task;
import org.jspecify.annotations.Nullable;

/** One task's progress, as it is cut into pieces. */
final class Transfer {
    final int index;
    final Task task;
    long startNs;
    long verifiedBytes;
    int piecesInFlight;

    /** Whether it is in its host's line of transfers that have a piece to post. */
    boolean isInLine;

    boolean isStarted;
    @Nullable String error;
    Result.@Nullable TaskResult result;

    private final int pieceBytes;
    private final long totalBytes;
    private final long window;
    private long postedBytes;
    private boolean hasPosted;

    Transfer(int index, Task task, Settings settings, long windowBytes) {
        this.index = index;
        this.task = task;
        totalBytes =
                task.operation().bypasses()
                        ? Math.max(1, Math.ceilDiv(task.bytes(), Payloads.BLOCK_BYTES))
                                * Payloads.BLOCK_BYTES
                        : task.bytes();
        int most =
                switch (task.operation()) {
                    case LOAD -> settings.get(Settings.LOAD_SIZE);
                    case STORE -> settings.get(Settings.STORE_SIZE);
                    case WRITE, WRITE_NOTIFY, READ -> Payloads.PIECE_BYTES;
                };
        pieceBytes = Math.clamp(totalBytes, 1, most);
        window = Math.max(1, Math.ceilDiv(Math.min(windowBytes, totalBytes), pieceBytes));
    }

    /** The most of the landing area that it can hold at once. */
    long landingBytes() {
        return window * Payloads.slotBytes(pieceBytes) + Payloads.BLOCK_BYTES;
    }

    boolean mayPost() {
        return hasMore() && piecesInFlight < window;
    }

    boolean isOver() {
        return !hasMore() && piecesInFlight == 0;
    }

    Piece nextPiece(Payloads payloads) {
        int length = (int) Math.min(pieceBytes, totalBytes - postedBytes);
        postedBytes += length;
        hasPosted = true;
        piecesInFlight++;
        boolean hasNotice = task.operation() == Operation.WRITE_NOTIFY && postedBytes == totalBytes;
        return payloads.newPiece(index, task, length, pieceBytes, hasNotice);
    }

    /** The slot of a piece that failed is never used again, since its bytes may still arrive. */
    void onCompletion(Piece piece, @Nullable String failure, Payloads payloads) {
        piecesInFlight--;
        if (failure == null && payloads.verify(piece, pieceBytes)) {
            verifiedBytes = Math.min(task.bytes(), verifiedBytes + piece.length());
        } else if (error == null) {
            error = failure == null ? "the data that arrived is not what was sent" : failure;
        }
    }

    private boolean hasMore() {
        return error == null && (postedBytes < totalBytes || !hasPosted);
    }
}
