package io.ubswitch.daemon.dataplane;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.management.Reply;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/**
 * The latest replies to this switch's pings and traces. Each client reads on from a position of its
 * own, so the daemon keeps nothing for a client, and one that vanishes leaves nothing behind.
 */
public final class ReplyLog {
    /** Half of the control clients, so that waiting never keeps the others out. */
    static final int MAX_WAITING = 64;

    static final int CAPACITY = 4096;

    /** Some replies, and the position after them. */
    public record Page(List<Reply> replies, long position) {}

    private final Reply[] ring = new Reply[CAPACITY];
    private long count;
    private int waiting;

    public synchronized void add(Reply reply) {
        ring[(int) (count++ % CAPACITY)] = reply;
        notifyAll();
    }

    public synchronized long position() {
        return count;
    }

    /** What is left of the replies from this position on, once there is one or the time is up. */
    public synchronized Page read(long position, long waitNs) throws IOException {
        if (waiting == MAX_WAITING) {
            throw new CommandException(
                    Syndrome.DAEMON_BUSY,
                    "the daemon is serving its limit of %d pings and traceroutes; end one of them"
                            .formatted(MAX_WAITING));
        }
        waiting++;
        try {
            long endNs = System.nanoTime() + waitNs;
            for (long leftNs = waitNs;
                    count <= position && leftNs > 0;
                    leftNs = endNs - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, leftNs);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            waiting--;
        }
        long first = Math.clamp(position, Math.max(0, count - CAPACITY), count);
        return new Page(
                LongStream.range(first, count).mapToObj(at -> ring[(int) (at % CAPACITY)]).toList(),
                count);
    }
}
