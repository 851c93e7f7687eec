package io.ubswitch.lab.run;

import io.ubswitch.lab.plan.Task;

/**
 * One work request of a task, for its source to post. It copies bytes from {@link Payloads#pattern}
 * to {@link Payloads#landing}: a write from the source's to the destination's, and a read the other
 * way.
 *
 * @param index the task's place in the plan
 * @param length 0 for a write that only sets up the task's channels
 * @param noticeOffset where in the landing area a write also leaves {@link #NOTICE}, or {@link
 *     #NO_NOTICE}
 */
public record Piece(
        int index,
        Task task,
        long patternOffset,
        long landingOffset,
        int length,
        long noticeOffset) {
    public static final long NO_NOTICE = -1;

    /** It reads the same in either byte order. */
    public static final long NOTICE = 0x1D2E_3F40_403F_2E1DL;

    public boolean isRead() {
        return length > 0 && task.operation().fetches();
    }
}
