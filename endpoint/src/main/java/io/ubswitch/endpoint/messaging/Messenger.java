package io.ubswitch.endpoint.messaging;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A Jetty whose receives are always posted, and a thread that takes its completions. That thread
 * makes every callback, holding no lock, and it drives a context that has no agent. Any thread may
 * send.
 */
public final class Messenger {
    /** The longest message, which is one slice of RTP. */
    public static final int MAX_BYTES = 65_536;

    private static final int SEND_DEPTH = 65_536;
    private static final Duration LONG_WAIT = Duration.ofDays(1);

    /** The owner of a messenger. */
    public interface Listener {
        /** Both arguments are valid only during the call. */
        void onMessage(Completion arrival, ByteBuffer message);

        /** The messenger or its context has been closed. No callback follows. */
        void onStopped();
    }

    private final Jfc completions;
    private final Jetty jetty;
    private final ReceiveBuffers inbox;
    private final SendBuffers buffers;

    /** Messages that come before {@link #start} wait at their senders. */
    public Messenger(Context context, int receives, Consumer<JettyBuilder> settings) {
        completions = context.createJfc();
        JettyBuilder builder =
                context.jetty(completions).sendDepth(SEND_DEPTH).receiveDepth(receives);
        settings.accept(builder);
        jetty = builder.create();
        try {
            Segment room = context.reserve((long) receives * MAX_BYTES).register();
            inbox = new ReceiveBuffers(jetty, room, MAX_BYTES);
        } catch (RuntimeException refusal) {
            jetty.close();
            throw refusal;
        }
        buffers = new SendBuffers(context);
    }

    /** What users see of a Send that failed. */
    public static FabricException failure(String what, int peerCna, Syndrome cause) {
        return new FabricException(
                "%s peer 0x%06X: %s".formatted(what, peerCna, cause.describe()), cause, peerCna);
    }

    public Jetty jetty() {
        return jetty;
    }

    public void start(String threadName, Listener listener) {
        inbox.postAll();
        Thread.ofPlatform().name(threadName).daemon().start(() -> run(listener));
    }

    /**
     * Sends a copy of the parts' remaining bytes as one message.
     *
     * @param immediate goes with the message unless it is 0
     * @param onDone hears {@link Syndrome#NONE} once the peer has it, or else why not
     * @throws IllegalStateException if the Jetty is closed or full; nobody hears of it then
     */
    public void send(
            RemoteJetty to, long immediate, Consumer<Syndrome> onDone, ByteBuffer... parts) {
        SendBuffers.Buffer buffer = buffers.take(onDone);
        try {
            MemorySegment room = buffer.slab.memory().asSlice(buffer.offset, MAX_BYTES);
            long length = 0;
            for (ByteBuffer part : parts) {
                MemorySegment.copy(MemorySegment.ofBuffer(part), 0, room, length, part.remaining());
                length += part.remaining();
            }
            if (immediate == 0) {
                jetty.postSend(buffer.index, buffer.slab, buffer.offset, length, to);
            } else {
                jetty.postSendWithImmediate(
                        buffer.index, buffer.slab, buffer.offset, length, to, immediate, 0);
            }
        } catch (RuntimeException refusal) {
            var _ = buffers.give(buffer.index);
            throw refusal;
        }
    }

    /** Gives the messages that are on their way so long to arrive, and ends the Jetty. */
    public void close(Duration linger) {
        try {
            buffers.awaitAllFree(linger.toNanos());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        jetty.close();
        inbox.close();
        buffers.close();
    }

    private void run(Listener listener) {
        try {
            var completion = new Completion();
            boolean isOpen = true;
            while (isOpen) {
                isOpen = next(completion) && handle(completion, listener);
            }
        } finally {
            close(Duration.ZERO);
            listener.onStopped();
        }
    }

    private boolean next(Completion into) {
        while (true) {
            try {
                if (completions.await(into, LONG_WAIT)) {
                    return true;
                }
            } catch (InterruptedException _) {
                // Users' code can run on this thread and leave its flag set. Only closing ends it.
            } catch (IllegalStateException _) {
                return false;
            }
        }
    }

    private boolean handle(Completion completion, Listener listener) {
        if (completion.syndrome() == Syndrome.JETTY_CLOSED
                || completion.syndrome() == Syndrome.JETTY_IN_ERROR) {
            return false;
        }
        if (completion.opcode() == Opcode.SEND) {
            buffers.give((int) completion.id()).accept(completion.syndrome());
            return true;
        }
        MemorySegment message = inbox.messageOf(completion);
        if (message != null) {
            listener.onMessage(completion, message.asByteBuffer());
        }
        try {
            inbox.repost(completion);
            return true;
        } catch (IllegalStateException _) {
            return false;
        }
    }
}
