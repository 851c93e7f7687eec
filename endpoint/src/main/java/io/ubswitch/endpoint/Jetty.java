package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.transaction.Offsets;
import io.ubswitch.wire.transaction.TaOpcode;

/**
 * A send queue and a receive queue, for work with any number of peers. Posting never blocks or
 * allocates. Leave a buffer alone from posting until its completion, which carries the {@code id}.
 *
 * <p>Requests to one peer start and complete in posting order. Messages arrive in that order, and a
 * Write is in the peer's memory before any later request takes effect. Nothing else is promised: a
 * Write, for one, may overtake an earlier Read or Send.
 *
 * <p>Posting throws {@link IllegalStateException} if the queue is full or something is closed, and
 * {@link IndexOutOfBoundsException} if a range leaves its segment.
 */
public final class Jetty implements AutoCloseable {
    /**
     * A flag: the request yields a completion only if it fails. The completion of a later request
     * to the same peer shows that it has finished.
     */
    public static final int NO_COMPLETION = 1;

    private static final int MAX_DEPTH = 65_536;

    private final Driver driver;
    private final WorkQueues queues;
    private final Names names;

    private Jetty(Driver driver, WorkQueues queues) {
        this.driver = driver;
        this.queues = queues;
        names = new Names(driver, "Jetty", new Directory.Entry(queues.id(), 0, 0));
    }

    /** The Jetty's number within its context, as completions give it. */
    public int id() {
        return queues.id();
    }

    /**
     * Lets peers import this Jetty under a name of 1 to 255 bytes, until it is closed. They need
     * its token as well.
     *
     * @return this Jetty
     * @throws IllegalArgumentException if another Jetty of the context has the name
     */
    public Jetty publish(String name) {
        names.publish(Directory.Name.ofJetty(name));
        return this;
    }

    /** Copies local bytes to a peer's segment. It completes once they are in the peer's memory. */
    public void postWrite(
            long id, Segment from, long fromOffset, RemoteSegment to, long toOffset, long length) {
        postWrite(id, from, fromOffset, to, toOffset, length, 0);
    }

    /** A Write with flags: 0 or {@link #NO_COMPLETION}. */
    public void postWrite(
            long id,
            Segment from,
            long fromOffset,
            RemoteSegment to,
            long toOffset,
            long length,
            int flags) {
        Checks.range("remote", toOffset, length, to.length());
        post(TaOpcode.WRITE, id, from, fromOffset, to.remote, toOffset, length, flags);
    }

    /** Copies bytes of a peer's segment to a local one. It completes once they are all here. */
    public void postRead(
            long id, Segment to, long toOffset, RemoteSegment from, long fromOffset, long length) {
        postRead(id, to, toOffset, from, fromOffset, length, 0);
    }

    /** A Read with flags: 0 or {@link #NO_COMPLETION}. */
    public void postRead(
            long id,
            Segment to,
            long toOffset,
            RemoteSegment from,
            long fromOffset,
            long length,
            int flags) {
        Checks.range("remote", fromOffset, length, from.length());
        post(TaOpcode.READ, id, to, toOffset, from.remote, fromOffset, length, flags);
    }

    /**
     * Sends a message of up to 16 GiB. It completes once it is in one of the peer's receive
     * buffers, and waits while the peer has none.
     */
    public void postSend(long id, Segment from, long offset, long length, RemoteJetty to) {
        postSend(id, from, offset, length, to, 0);
    }

    /** A Send with flags: 0 or {@link #NO_COMPLETION}. */
    public void postSend(
            long id, Segment from, long offset, long length, RemoteJetty to, int flags) {
        if (length > Offsets.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException(
                    "a message has at most 16 GiB, not " + length + " bytes; use a Write");
        }
        post(TaOpcode.SEND, id, from, offset, to.remote, 0, length, flags);
    }

    /** Offers a buffer for one message from any peer. Buffers are used in posting order. */
    public void postReceive(long id, Segment to, long offset, long length) {
        try (var _ = driver.hold()) {
            names.requireOpen();
            queues.postReceive(id, to.regionFor(driver, offset, length, true), offset, length);
        }
    }

    /** How many more Writes, Reads and Sends can be posted now. */
    public int freeSendSlots() {
        try (var _ = driver.hold()) {
            return queues.freeSendSlots();
        }
    }

    /** How many more receives can be posted now. */
    public int freeReceiveSlots() {
        try (var _ = driver.hold()) {
            return queues.freeReceiveSlots();
        }
    }

    /** Ends the Jetty. Its unfinished work completes at once, with {@link Status#FLUSHED}. */
    @Override
    public void close() {
        names.close(engine -> engine.closeJetty(queues));
    }

    private void post(
            int opcode,
            long id,
            Segment local,
            long offset,
            Remote remote,
            long remoteOffset,
            long length,
            int flags) {
        if ((flags & ~NO_COMPLETION) != 0) {
            throw new IllegalArgumentException("the flags are 0 or NO_COMPLETION, not " + flags);
        }
        try (var _ = driver.hold()) {
            names.requireOpen();
            Region region = local.regionFor(driver, offset, length, opcode == TaOpcode.READ);
            Work work = queues.newRequest(opcode, id, region, offset, length);
            work.wantsCompletion = (flags & NO_COMPLETION) == 0;
            driver.engine().post(work.to(remote, remoteOffset));
            driver.wake();
        }
    }

    /** The settings of a new Jetty; get one from {@link Context#jetty}. */
    public static final class Builder {
        private final Driver driver;
        private final Completions sendCompletions;
        private Completions receiveCompletions;
        private int sendDepth = 256;
        private int receiveDepth = 256;
        private int token;

        Builder(Driver driver, CompletionQueue completions) {
            this.driver = driver;
            sendCompletions = entriesOf(completions);
            receiveCompletions = sendCompletions;
        }

        /** The most requests that are posted and not yet polled: 1 to 65,536, by default 256. */
        public Builder sendDepth(int depth) {
            sendDepth = checkedDepth(depth);
            return this;
        }

        /** The most receives that are posted and not yet polled: 1 to 65,536, by default 256. */
        public Builder receiveDepth(int depth) {
            receiveDepth = checkedDepth(depth);
            return this;
        }

        /** The value that senders must present; by default 0. */
        public Builder token(int value) {
            token = value;
            return this;
        }

        /** Gives receives a completion queue of their own. */
        public Builder receiveCompletions(CompletionQueue completions) {
            receiveCompletions = entriesOf(completions);
            return this;
        }

        /** Makes the Jetty. */
        public Jetty create() {
            var settings =
                    new WorkQueues.Settings(
                            sendDepth, receiveDepth, token, sendCompletions, receiveCompletions);
            try (var _ = driver.hold()) {
                driver.requireOpen();
                return new Jetty(driver, driver.engine().createJetty(settings));
            }
        }

        private Completions entriesOf(CompletionQueue completions) {
            if (!completions.driver.equals(driver)) {
                throw new IllegalArgumentException(
                        "the completion queue belongs to another context");
            }
            return completions.entries;
        }

        private static int checkedDepth(int depth) {
            if (depth < 1 || depth > MAX_DEPTH) {
                throw new IllegalArgumentException(
                        "a queue's depth is 1 to %d, not %d".formatted(MAX_DEPTH, depth));
            }
            return depth;
        }
    }
}
