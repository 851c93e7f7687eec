package io.ubswitch.endpoint.rpc;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.messaging.Messenger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;

/** Admits a server's Requests and finds their methods. */
final class Dispatcher implements Messenger.Listener {
    private static final Duration LINGER = Duration.ofSeconds(1);
    private static final String CLOSED = "the server is closing";
    private static final String LOST =
            "the server has restarted, or could not deliver the Response";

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
    private final Map<Long, Set<ServerCall>> callsByClient = new HashMap<>();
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
        plainRequest = Immediates.ofRequest(Checks.FOR_EVER_NS, settings.token());
    }

    @Override
    public void onMessage(Completion arrival, ByteBuffer received) {
        ByteBuffer message = Wire.view(received);
        long terms =
                Immediates.isOfRequest(arrival.immediate()) ? arrival.immediate() : plainRequest;
        int token = Immediates.token(terms);
        var client = new Client(arrival.sender(token), token);
        Probe probe = Probe.get(message);
        if (probe != null) {
            onProbe(client, probe);
        } else if (RequestHead.canBeAnswered(message)) {
            onRequest(client, message, Immediates.leftNs(terms));
        }
    }

    private void onProbe(Client client, Probe probe) {
        Set<Integer> lost = new LinkedHashSet<>(probe.ids());
        synchronized (this) {
            for (ServerCall call : callsByClient.getOrDefault(client.key(), Set.of())) {
                if (call.head.channel() == probe.channel()) {
                    lost.remove(call.head.id());
                }
            }
        }
        // The client ignores this for a call whose Response has reached it meanwhile.
        for (int id : lost) {
            replies.refuse(
                    client, id, probe.channel(), new RpcException(RpcStatus.REFUSED, LOST, true));
        }
    }

    private void onRequest(Client client, ByteBuffer message, long leftNs) {
        try {
            RequestHead head = RequestHead.get(message);
            byte[] inline = Wire.take(message, message.remaining());
            List<RemoteSegment> remote = head.table().stream().map(client::memoryOf).toList();
            var arguments = new Arguments(reader, inline, remote, head.argumentBytes());
            var call = new ServerCall(this, client, head, arguments, leftNs);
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
        return callsByClient.values().stream().mapToInt(Set::size).sum();
    }

    synchronized void onEnd(ServerCall call) {
        Set<ServerCall> calls = requireNonNull(callsByClient.get(call.client.key()));
        calls.remove(call);
        if (calls.isEmpty()) {
            callsByClient.remove(call.client.key());
        }
        callSlots.give(call.client.key(), 1);
    }

    void close() {
        List<ServerCall> unfinished;
        synchronized (this) {
            isClosed = true;
            unfinished = callsByClient.values().stream().flatMap(Set::stream).toList();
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
        callsByClient.computeIfAbsent(call.client.key(), _ -> new HashSet<>()).add(call);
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
