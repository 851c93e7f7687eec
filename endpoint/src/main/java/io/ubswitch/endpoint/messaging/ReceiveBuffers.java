package io.ubswitch.endpoint.messaging;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.Receiver;
import io.ubswitch.endpoint.Segment;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A segment, cut into equal buffers that stay posted. A buffer's index is its receive's id. */
public final class ReceiveBuffers {
    private final Receiver receiver;
    private final Segment segment;
    private final int bufferBytes;

    /** It owns the segment. */
    public ReceiveBuffers(Receiver receiver, Segment segment, int bufferBytes) {
        this.receiver = receiver;
        this.segment = segment;
        this.bufferBytes = bufferBytes;
    }

    public void postAll() {
        for (long index = 0; index < segment.length() / bufferBytes; index++) {
            post(index);
        }
    }

    /** Null unless a Send has filled the buffer. Valid until {@link #repost}. */
    public @Nullable MemorySegment messageOf(Completion receive) {
        return receive.isSuccess() && receive.opcode() == Opcode.RECEIVE
                ? segment.memory().asSlice(receive.id() * bufferBytes, receive.length())
                : null;
    }

    public void repost(Completion receive) {
        post(receive.id());
    }

    public void close() {
        segment.close();
    }

    private void post(long index) {
        receiver.postReceive(index, segment, index * bufferBytes, bufferBytes);
    }
}
