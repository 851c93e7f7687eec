package io.ubswitch.cli.host;

import io.ubswitch.cli.output.Text;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** Moves a range of any length to or from a host's segment, several chunks at a time. */
final class Transfer {
    static final int CHUNK_BYTES = 1 << 20;

    private static final int CHUNKS = 8;

    /** A long write starts with these alone, so that a refusal is not logged hundreds of times. */
    private static final int TRIAL_BYTES = 4096;

    private static final Duration ANY_LONG_TIME = Duration.ofDays(1);

    /** Fills or takes a chunk, which starts so many bytes into the range. */
    interface ChunkUser {
        void use(long position, MemorySegment chunk) throws IOException;
    }

    private final RemoteSegment remote;
    private final Segment buffers;
    private final Jfc completions;
    private final Jetty jetty;
    private final Completion completion = new Completion();

    Transfer(Context context, RemoteSegment remote) {
        this.remote = remote;
        buffers = context.register(new LazyMemory().allocate((long) CHUNKS * CHUNK_BYTES));
        completions = context.createJfc();
        jetty = context.jetty(completions).sendDepth(CHUNKS).create();
    }

    /** The bytes from an offset to the segment's end. */
    long roomFrom(long offset) throws CommandException {
        if (offset > remote.length()) {
            throw tooSmall("the offset " + offset + " lies past the end of");
        }
        return remote.length() - offset;
    }

    CommandException tooSmall(String whatDoesNotFit) {
        return new CommandException(
                Syndrome.SEGMENT_TOO_SMALL,
                "%s the segment of %s, which has %s"
                        .formatted(whatDoesNotFit, host(), Text.exactSize(remote.length())));
    }

    /** Returns whether the host has said that all is stored, and not only accepted. */
    boolean write(long offset, long length, ChunkUser filler, Progress progress)
            throws IOException, InterruptedException {
        if (length == 0) {
            checkToken();
        } else if (length > TRIAL_BYTES) {
            filler.use(0, chunk(0, TRIAL_BYTES));
            jetty.postWrite(0, buffers, 0, remote, offset, TRIAL_BYTES);
            awaitWrite(0, length);
        }
        boolean isStored = true;
        long posted = 0;
        for (long done = 0; done < length; done += completion.length()) {
            for (; mayPost(posted, done, length); posted += CHUNK_BYTES) {
                MemorySegment chunk = chunk(posted, length);
                filler.use(posted, chunk);
                jetty.postWrite(
                        0, buffers, slot(posted), remote, offset + posted, chunk.byteSize());
            }
            progress.show(done);
            awaitWrite(done, length);
            isStored &= completion.isStored();
        }
        return isStored;
    }

    /** The chunks come in order. */
    void read(long offset, long length, ChunkUser taker, Progress progress)
            throws IOException, InterruptedException {
        checkToken();
        long posted = 0;
        for (long done = 0; done < length; done += completion.length()) {
            for (; mayPost(posted, done, length); posted += CHUNK_BYTES) {
                jetty.postRead(
                        0,
                        buffers,
                        slot(posted),
                        remote,
                        offset + posted,
                        chunk(posted, length).byteSize());
            }
            progress.show(done);
            requireSuccess(awaitResult(), "read from", done, length);
            taker.use(done, chunk(done, length));
        }
    }

    /** Reads one byte, since a host does not check a request for none. */
    private void checkToken() throws CommandException, InterruptedException {
        jetty.postRead(0, buffers, 0, remote, 0, Math.min(1, remote.length()));
        Syndrome fault = awaitResult();
        if (fault == Syndrome.REMOTE_ABORT) {
            throw Client.refusal(remote.cna(), "access; check the token");
        } else if (fault != Syndrome.NONE) {
            throw Client.failure("cannot reach " + host(), fault);
        }
    }

    private void awaitWrite(long done, long length) throws CommandException, InterruptedException {
        Syndrome fault = awaitResult();
        boolean wasFirstAndAlone = done == 0 && jetty.freeSendSlots() == CHUNKS;
        if (fault == Syndrome.REMOTE_ABORT && wasFirstAndAlone) {
            checkToken();
            throw Client.refusal(
                    remote.cna(), "the write, though the token is right; a file needs --writable");
        }
        requireSuccess(fault, "write to", done, length);
    }

    private void requireSuccess(Syndrome result, String verb, long done, long length)
            throws CommandException {
        if (result != Syndrome.NONE) {
            throw Client.failure(
                    "the %s %s failed after %d of %s"
                            .formatted(verb, host(), done, Text.exactSize(length)),
                    result);
        }
    }

    /** The context's own timeouts end every request. */
    private Syndrome awaitResult() throws InterruptedException {
        boolean isComplete = false;
        while (!isComplete) {
            isComplete = completions.await(completion, ANY_LONG_TIME);
        }
        return completion.syndrome();
    }

    private static boolean mayPost(long posted, long done, long length) {
        return posted < length && posted - done < (long) CHUNKS * CHUNK_BYTES;
    }

    private MemorySegment chunk(long position, long length) {
        return buffers.memory().asSlice(slot(position), Math.min(CHUNK_BYTES, length - position));
    }

    private long slot(long position) {
        return position % buffers.length();
    }

    private String host() {
        return Values.formatCna(remote.cna());
    }
}
