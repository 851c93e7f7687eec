package io.ubswitch.endpoint.channel;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Jfce;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.WorkRequest;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A member's place on the fabric: a Jetty that all send to, and a send queue for each line. It
 * copies nothing: a slot that has received is handed on, and another is posted in its place.
 */
final class Switchboard implements Line.Exchange {
    private static final int RECEIVES = 64;
    private static final int SEND_DEPTH = 65_536;

    /** So that a flood cannot keep a caller, or the member's other duties, waiting. */
    private static final int COMPLETIONS_PER_TURN = 256;

    /** A work id is the number of a line, and in these low bits the slot that it was handed. */
    private static final int SLOT_BITS = 16;

    private static final int NO_SLOT = (1 << SLOT_BITS) - 1;

    private final Context context;
    private final long ownId;
    private final int token;
    private final Slots slots;
    private final Jfce events;
    private final Jfc completions;
    private final Jetty jetty;
    private final Segment segment;
    private final Completion completion = new Completion();
    private final WorkRequest request = new WorkRequest();
    private final MemorySegment signal = MemorySegment.ofArray(new byte[Kind.SIGNAL_BYTES]);
    private final List<Queue> queues = new ArrayList<>();
    private long lastQueueNumber;
    private int handed;
    private boolean hasPosted;
    private Syndrome applicationFault = Syndrome.NONE;

    Switchboard(Context context, String name, int token, long ownId, Slots slots) {
        this.context = context;
        this.token = token;
        this.ownId = ownId;
        this.slots = slots;
        events = context.createJfce();
        completions = context.createJfc().signalTo(events);
        jetty = context.jetty(completions).token(token).create();
        try {
            jetty.publish(name);
        } catch (IllegalArgumentException taken) {
            jetty.close();
            throw new IllegalArgumentException(
                    "this context is a member of that channel already", taken);
        }
        segment = context.register(slots.memory);
        for (int i = 0; i < RECEIVES; i++) {
            postReceive();
        }
    }

    String address() {
        return jetty.descriptor();
    }

    /** A line for the request to join, whose failure is the {@link #applicationFault}. */
    Line connect(RemoteJetty contact) {
        return open(contact, 0);
    }

    Syndrome applicationFault() {
        return applicationFault;
    }

    @Override
    public Line connect(Member member) {
        return open(resolve(member), member.id());
    }

    @Override
    public void refuse(Member member, Ending reason) {
        RemoteJetty remote = resolve(member);
        if (remote != null && jetty.freeSendSlots() > 0) {
            postSignal(jetty, NO_SLOT, remote, Kind.REFUSED, member.id(), reason.code());
        }
    }

    /** Passes on what has arrived or failed, and returns whether there was anything. */
    boolean deliverTo(Node node) {
        int count = 0;
        for (; count < COMPLETIONS_PER_TURN && completions.poll(completion); count++) {
            int slot = (int) completion.id() & NO_SLOT;
            long queueNumber = completion.id() >>> SLOT_BITS;
            if (queueNumber != 0) {
                onSent(queueNumber, slot, node);
            } else if (slot != NO_SLOT) {
                onReceived(slot, node);
            }
        }
        return count > 0;
    }

    /** Starts sending what was posted, in this thread. */
    void flush() {
        if (hasPosted) {
            hasPosted = false;
            context.flush();
        }
    }

    /** Whether every handed slot has arrived or failed. */
    boolean isIdle() {
        return handed == 0;
    }

    /** Sleeps until there may be something to deliver. This and {@link #wake} need no lock. */
    void sleep(long timeoutNs) throws InterruptedException {
        completions.rearm(false);
        events.await(Duration.ofNanos(Math.max(0, timeoutNs)));
    }

    void wake() {
        events.wake();
    }

    void close() {
        List.copyOf(queues).forEach(Queue::close);
        jetty.close();
        segment.close();
        wake();
    }

    /** Null if the address makes no sense. Such a member hears nothing, and so times out. */
    private @Nullable RemoteJetty resolve(Member member) {
        try {
            RemoteJetty remote = RemoteJetty.described(member.address(), token);
            return remote.cna() == context.cna() ? null : remote;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private Line open(@Nullable RemoteJetty remote, long memberId) {
        var queue = new Queue(remote, memberId);
        queues.add(queue);
        return queue;
    }

    private void postReceive() {
        int slot = slots.take();
        jetty.postReceive(slot, segment, Slots.at(slot), Slots.BYTES);
    }

    private void onReceived(int slot, Node node) {
        if (completion.hasImmediate()) {
            node.onMessage(
                    completion.immediate(), slot, (int) Math.min(completion.length(), Slots.BYTES));
        } else {
            slots.give(slot);
        }
        postReceive();
    }

    private void onSent(long queueNumber, int slot, Node node) {
        if (slot != NO_SLOT) {
            slots.give(slot);
            handed--;
        }
        for (Queue queue : queues) {
            if (queue.number == queueNumber) {
                queue.backlog -= slot == NO_SLOT ? 0 : 1;
                if (queue.memberId == 0) {
                    applicationFault = completion.syndrome();
                    queue.close();
                } else if (!completion.isSuccess()) {
                    node.onLost(queue.memberId);
                }
                return;
            }
        }
    }

    private void postSignal(Jfs jfs, long id, RemoteJetty to, Kind kind, long first, long second) {
        signal.set(Batch.NUMBER, 0, first);
        signal.set(Batch.NUMBER, Long.BYTES, second);
        jfs.post(
                request.sendWithImmediate(id, to, kind.immediate(ownId))
                        .inline(signal, 0, Kind.SIGNAL_BYTES)
                        .flags(Jfs.NO_COMPLETION));
        hasPosted = true;
    }

    /** Each has a JFS of its own, so that closing it frees at once what a dead member holds up. */
    private final class Queue implements Line {
        private final long number = ++lastQueueNumber;
        private final long memberId;
        private final Jfs jfs = context.jetty(completions).sendDepth(SEND_DEPTH).createJfs();

        /** Null once it is closed. */
        private @Nullable RemoteJetty remote;

        private int backlog;

        Queue(@Nullable RemoteJetty remote, long memberId) {
            this.remote = remote;
            this.memberId = memberId;
        }

        @Override
        public void signal(Kind kind, long first, long second) {
            if (remote != null) {
                postSignal(jfs, workId(NO_SLOT), remote, kind, first, second);
            }
        }

        @Override
        public void lend(Kind kind, int slot, int length) {
            if (remote != null) {
                post(workId(NO_SLOT), remote, kind, slot, length, Jfs.NO_COMPLETION);
            }
        }

        @Override
        public void hand(Kind kind, int slot, int length) {
            if (remote == null) {
                slots.give(slot);
            } else {
                post(workId(slot), remote, kind, slot, length, 0);
                backlog++;
                handed++;
            }
        }

        @Override
        public int backlog() {
            return backlog;
        }

        @Override
        public void close() {
            remote = null;
            backlog = 0;
            queues.remove(this);
            jfs.close();
        }

        private long workId(int slot) {
            return number << SLOT_BITS | slot;
        }

        private void post(long id, RemoteJetty to, Kind kind, int slot, int length, int flags) {
            jfs.postSendWithImmediate(
                    id, segment, Slots.at(slot), length, to, kind.immediate(ownId), flags);
            hasPosted = true;
        }
    }
}
