package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.messaging.Limits;
import io.ubswitch.endpoint.messaging.Messenger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;

/** Admits a server's Requests and finds their methods. */
final class Dispatcher implements Messenger.Listener {
    private static final Duration LINGER = Duration.ofSeconds(1);
    private static final String CLOSED = "the server is closing";

    record Settings(
            int token, Executor workers, int maxCalls, int maxArgumentBytes, int memoryBytes) {}

    final Executor workers;
    final Replies replies;
    final Budget argumentMemory;
    final int maxArgumentBytes;

    private final Messenger messenger;
    private final AsyncJetty reader;
    private final MethodTable methods;
    private final Budget callSlots;
    private final long plainRequest;
    private final Set<ServerCall> calls = new HashSet<>();
    private boolean isClosed;

    Dispatcher(Messenger messenger, AsyncJetty reader, MethodTable methods, Settings settings) {
        this.messenger = messenger;
        this.reader = reader;
        this.methods = methods;
        workers = settings.workers();
        maxArgumentBytes = Math.min(settings.maxArgumentBytes(), settings.memoryBytes());
        replies = new Replies(messenger, settings.memoryBytes());
        argumentMemory = new Budget(settings.memoryBytes());
        callSlots = new Budget(settings.maxCalls());
        plainRequest = Immediates.ofRequest(Limits.FOR_EVER_NS, settings.token());
    }

    @Override
    public void onMessage(Completion arrival, ByteBuffer received) {
        ByteBuffer message = Wire.view(received);
        if (!RequestHead.canBeAnswered(message)) {
            return; // Among these are the empty messages that ask whether the server is alive.
        }
        long terms =
                Immediates.isOfRequest(arrival.immediate()) ? arrival.immediate() : plainRequest;
        int token = Immediates.token(terms);
        var client = new Client(arrival.sender(token), token);
        try {
            RequestHead head = RequestHead.get(message);
            byte[] inline = Wire.take(message, message.remaining());
            List<RemoteSegment> remote = head.table().stream().map(client::memoryOf).toList();
            var arguments = new Arguments(reader, inline, remote, head.argumentBytes());
            var call = new ServerCall(this, client, head, arguments, Immediates.leftNs(terms));
            admit(call);
            serve(call, inline);
        } catch (RpcException refusal) {
            replies.refuse(
                    client, RequestHead.idOf(message), RequestHead.channelOf(message), refusal);
        }
    }

    @Override
    public void onStopped() {
        close();
    }

    synchronized int callCount() {
        return calls.size();
    }

    synchronized void onEnd(ServerCall call) {
        calls.remove(call);
        callSlots.give(call.client.key(), 1);
    }

    void close() {
        List<ServerCall> unfinished;
        synchronized (this) {
            isClosed = true;
            unfinished = List.copyOf(calls);
        }
        unfinished.forEach(call -> call.fail(RpcStatus.REFUSED, CLOSED));
        argumentMemory.close();
        reader.close();
        messenger.close(LINGER);
    }

    private synchronized void admit(ServerCall call) throws RpcException {
        if (isClosed) {
            throw new RpcException(RpcStatus.REFUSED, CLOSED, false);
        }
        if (!callSlots.tryTake(call.client.key(), 1)) {
            throw new RpcException(
                    RpcStatus.REFUSED, "the client has used up its share of the server", false);
        }
        calls.add(call);
    }

    private void serve(ServerCall call, byte[] inline) {
        FunctionId function = call.head.function();
        try {
            if (function.isReserved()) {
                call.answer(RpcStatus.SUCCESS, methods.answerReserved(function, inline));
            } else {
                call.dispatch(methods.find(function));
            }
        } catch (RpcException refusal) {
            call.fail(refusal.status(), refusal.reason());
        }
    }
}
