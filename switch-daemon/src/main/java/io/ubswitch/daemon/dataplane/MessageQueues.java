package io.ubswitch.daemon.dataplane;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.fabric.shell.Gateway;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Joins the managers and tools that use this switch to its agent. Each has a queue, whose number
 * its requests carry as MSGQ_ID (§10.4.3.2) and its replies bring back. Any thread may use it.
 */
public final class MessageQueues {
    public static final int MAX_QUEUE = 255;

    /** A queue that has not been used for this long may be given to another client. */
    private static final long IDLE_NS = 10_000_000_000L;

    private static final class Inbox {
        final BlockingQueue<ScanPacket> packets = new ArrayBlockingQueue<>(Gateway.MAX_PACKETS);
        volatile long usedNs = System.nanoTime();
    }

    private final BlockingQueue<ScanPacket> requests =
            new ArrayBlockingQueue<>(4 * Gateway.MAX_PACKETS);
    private final Map<Integer, Inbox> inboxes = new ConcurrentHashMap<>();
    private final Runnable wakeAgent;
    private int lastOpened;

    public MessageQueues(Runnable wakeAgent) {
        this.wakeAgent = wakeAgent;
    }

    /** Numbers are taken in turn, so that one client's late replies do not reach the next. */
    public synchronized int open() throws CommandException {
        for (int tried = 0; tried < MAX_QUEUE; tried++) {
            lastOpened = lastOpened % MAX_QUEUE + 1;
            Inbox old = inboxes.get(lastOpened);
            if (old == null || System.nanoTime() - old.usedNs > IDLE_NS) {
                inboxes.put(lastOpened, new Inbox());
                return lastOpened;
            }
        }
        throw new CommandException(
                Syndrome.DAEMON_BUSY,
                MAX_QUEUE + " fabric commands have used this switch in the last 10 s; try again");
    }

    /** What does not fit is lost, as it might be anywhere on its way. */
    public List<ScanPacket> exchange(int queue, List<ScanPacket> sent, long waitNs)
            throws InterruptedException {
        Inbox inbox = inboxes.computeIfAbsent(queue, _ -> new Inbox());
        inbox.usedNs = System.nanoTime();
        for (ScanPacket request : sent) {
            requests.offer(request.with(request.pdu().numbered(queue, request.pdu().msn())));
        }
        if (!sent.isEmpty()) {
            wakeAgent.run();
        }
        List<ScanPacket> arrived = new ArrayList<>();
        ScanPacket first = inbox.packets.poll(Math.min(waitNs, IDLE_NS / 2), TimeUnit.NANOSECONDS);
        if (first != null) {
            arrived.add(first);
            inbox.packets.drainTo(arrived, Gateway.MAX_PACKETS - 1);
        }
        return arrived;
    }

    /** For the agent: the next request to send, if there is one. */
    public @Nullable ScanPacket nextRequest() {
        return requests.poll();
    }

    /** For the agent: hands over a reply or an event. */
    public void deliver(ScanPacket packet) {
        Inbox inbox = inboxes.get(packet.pdu().queue());
        if (inbox != null) {
            inbox.packets.offer(packet);
        }
    }
}
