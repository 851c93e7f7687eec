package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.messaging.Messenger;
import io.ubswitch.status.Syndrome;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Sends a server's Acks and Responses. It never waits, and what cannot be sent is dropped. */
final class Replies {
    private static final int FIRST_PIECE_BYTES = Messenger.MAX_BYTES - ReplyHead.RESPONSE_BYTES;
    private static final int PIECES_IN_FLIGHT = 16;
    private static final int MAX_REFUSALS = 8192;

    private final Messenger messenger;
    private final Budget resultMemory;
    private final Budget refusals = new Budget(MAX_REFUSALS);

    Replies(Messenger messenger, long resultBytes) {
        this.messenger = messenger;
        resultMemory = new Budget(resultBytes);
    }

    void ack(Client client, RequestHead request) {
        send(client, 0, _ -> {}, ReplyHead.ack(request.id(), request.channel()).encode());
    }

    /**
     * Answers for a call that the server does not have, unless the client leaves too many such
     * unread.
     */
    void refuse(Client client, int id, int channel, RpcException cause) {
        if (refusals.tryTake(client.key(), 1)) {
            byte[] data = Payloads.ofFailure(cause.reason(), cause.mayHaveRun());
            send(
                    client,
                    0,
                    _ -> refusals.give(client.key(), 1),
                    ReplyHead.response(false, cause.status(), id, channel, data.length).encode(),
                    ByteBuffer.wrap(data));
        }
    }

    /** The callback runs once the client has the Response, or never will. */
    void respond(
            Client client,
            RequestHead request,
            boolean acks,
            RpcStatus status,
            byte[] data,
            Runnable onEnd) {
        ByteBuffer head =
                ReplyHead.response(acks, status, request.id(), request.channel(), data.length)
                        .encode();
        if (data.length <= FIRST_PIECE_BYTES) {
            send(client, 0, _ -> onEnd.run(), head, ByteBuffer.wrap(data));
        } else if (data.length <= Wire.MAX_ARRAY_BYTES
                && resultMemory.tryTake(client.key(), data.length)) {
            new LongResponse(client, request.id(), data, onEnd).start(head);
        } else {
            String reason = "the server has no room for a result of " + data.length + " bytes";
            byte[] failure = Payloads.ofFailure(reason, true);
            respond(client, request, acks, RpcStatus.REFUSED, failure, onEnd);
        }
    }

    private void send(
            Client client, long immediate, Consumer<Syndrome> onDone, ByteBuffer... parts) {
        try {
            messenger.send(client.jetty(), immediate, onDone, parts);
        } catch (IllegalStateException _) {
            onDone.accept(Syndrome.JETTY_CLOSED);
        }
    }

    /** A Response that takes several Sends, of which only a few are copied at a time. */
    private final class LongResponse {
        private final Client client;
        private final int id;
        private final byte[] data;
        private final Runnable onEnd;
        private int sentBytes = FIRST_PIECE_BYTES;
        private int inFlight = 1;
        private boolean hasEnded;

        LongResponse(Client client, int id, byte[] data, Runnable onEnd) {
            this.client = client;
            this.id = id;
            this.data = data;
            this.onEnd = onEnd;
        }

        synchronized void start(ByteBuffer head) {
            send(client, 0, this::onDone, head, ByteBuffer.wrap(data, 0, sentBytes));
            sendMore();
        }

        private void sendMore() {
            while (inFlight < PIECES_IN_FLIGHT && sentBytes < data.length) {
                int offset = sentBytes;
                int bytes = Math.min(Messenger.MAX_BYTES, data.length - offset);
                sentBytes += bytes;
                inFlight++;
                long place = Immediates.ofPiece(id, offset);
                send(client, place, this::onDone, ByteBuffer.wrap(data, offset, bytes));
            }
        }

        private synchronized void onDone(Syndrome result) {
            inFlight--;
            if (result != Syndrome.NONE) {
                sentBytes = data.length;
            }
            sendMore();
            if (inFlight == 0 && !hasEnded) {
                hasEnded = true;
                resultMemory.give(client.key(), data.length);
                onEnd.run();
            }
        }
    }
}
