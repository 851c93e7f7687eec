package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.WorkRequest;
import io.ubswitch.endpoint.messaging.ReceiveBuffers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** The Jetty that carries one node's ownership messages. Both sides use the memory's token. */
final class Mailbox {
    private static final int RECEIVES = 256;

    /** So deep that messages to dead holders cannot keep those to live ones out. */
    private static final int SENDS = 65_536;

    /** Several for each range. A message past this is dropped, which ends its session. */
    private static final int MAX_UNFINISHED = 1 << 20;

    private final Jetty jetty;
    private final ReceiveBuffers buffers;
    private final Outbox outbox;
    private final WorkRequest request = new WorkRequest();

    Mailbox(Context context, Jfc completions, int token) {
        Segment room =
                context.register(Arena.ofAuto().allocate((long) RECEIVES * Message.MAX_BYTES));
        jetty =
                context.jetty(completions)
                        .token(token)
                        .sendDepth(SENDS)
                        .receiveDepth(RECEIVES)
                        .create();
        outbox = new Outbox(jetty);
        buffers = new ReceiveBuffers(jetty, room, Message.MAX_BYTES);
        buffers.postAll();
    }

    void publish(String name) {
        jetty.publish(name);
    }

    boolean isIdle() {
        return outbox.unfinished() == 0;
    }

    void send(Message message, RemoteJetty to) {
        if (outbox.unfinished() < MAX_UNFINISHED) {
            byte[] bytes = message.encode();
            MemorySegment data = MemorySegment.ofArray(bytes);
            outbox.add(queue -> queue.post(request.send(0, to).inline(data, 0, bytes.length)));
        }
    }

    /** Takes one of its completions, and returns the message if a well-formed one has come. */
    @Nullable Message take(Completion completion) {
        if (completion.opcode() == Opcode.SEND) {
            outbox.onCompletion();
            return null;
        }
        MemorySegment bytes = buffers.messageOf(completion);
        Message message =
                bytes == null ? null : Message.decode(bytes.toArray(ValueLayout.JAVA_BYTE));
        buffers.repost(completion);
        return message;
    }

    void close() {
        jetty.close();
        buffers.close();
    }
}
