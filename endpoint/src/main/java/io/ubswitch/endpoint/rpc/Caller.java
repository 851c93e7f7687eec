package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.messaging.Messenger;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** A client's calls: their turn to be sent, their replies and their deadlines. */
final class Caller implements Messenger.Listener {
    private static final int MAX_CALLS = 65_536;
    private static final int RECEIVES = 128;
    private static final long MAX_COPIED_BYTES = 1 << 30;
    private static final long PROBE_INTERVAL_NS = 1_000_000_000;

    /** Deadlines that lie closer than this share a sweep over all calls. */
    private static final long SWEEP_INTERVAL_NS = 2_000_000;

    private final Context context;
    private final RemoteJetty server;
    private final Messenger messenger;
    private final int window;
    private final int token;
    private final int channel;
    private final SequencedSet<ClientCall> waiting = new LinkedHashSet<>();
    private final Map<Integer, ClientCall> sent = new HashMap<>();
    private int nextId = 1;
    private int undelivered;
    private long copiedBytes;
    private long sweepAtNs = Long.MIN_VALUE;
    private boolean hasNewCalls;
    private boolean isProbing;
    private boolean isClosed;

    Caller(Context context, RemoteJetty server, int window) {
        this.context = context;
        this.server = server;
        this.window = window;
        var random = new SecureRandom();
        int ownToken = random.nextInt();
        token = ownToken;
        channel = random.nextInt(1 << 24);
        messenger = new Messenger(context, RECEIVES, jetty -> jetty.token(ownToken));
    }

    void start() {
        messenger.start("ubswitch-rpc-client", this);
        Thread.ofVirtual().name("ubswitch-rpc-deadlines").start(this::watch);
    }

    synchronized void submit(ClientCall call) {
        if (isClosed) {
            throw closed();
        }
        if (waiting.size() + sent.size() == MAX_CALLS
                || copiedBytes + call.copiedBytes > MAX_COPIED_BYTES) {
            throw new IllegalStateException(
                    "a client has up to 65,536 unfinished calls, with 1 GiB of copied arguments");
        }
        hasNewCalls = true;
        copiedBytes += call.copiedBytes;
        waiting.add(call);
        if (call.deadlineNs < sweepAtNs) {
            sweepAtNs = Long.MIN_VALUE;
            notifyAll();
        }
        sendWaiting();
    }

    /** Its caller no longer waits. */
    synchronized void abandon(ClientCall call) {
        fail(call, new CancellationException());
        sendWaiting();
    }

    @Override
    public synchronized void onMessage(Completion arrival, ByteBuffer received) {
        if (!arrival.sender(0).isSameAs(server)) {
            return;
        }
        ByteBuffer message = Wire.view(received);
        if (arrival.hasImmediate()) {
            ClientCall call = sent.get(Immediates.id(arrival.immediate()));
            if (call != null) {
                append(call, Immediates.offset(arrival.immediate()), message);
            }
        } else if (ReplyHead.isFor(channel, message)) {
            onReply(message);
        }
        sendWaiting();
    }

    @Override
    public void onStopped() {
        close();
    }

    void close() {
        synchronized (this) {
            isClosed = true;
            failAll(closed());
            notifyAll();
        }
        messenger.close(Duration.ZERO);
    }

    private void sendWaiting() {
        // A call that was given up still counts while its Send is stuck.
        while (!waiting.isEmpty() && sent.size() < window && undelivered < window) {
            ClientCall call = waiting.getFirst();
            long leftNs = call.deadlineNs - System.nanoTime();
            if (leftNs > 0) {
                send(call, leftNs);
            } else {
                fail(call, call.timeout());
            }
        }
    }

    private void send(ClientCall call, long leftNs) {
        do {
            call.id = nextId++;
        } while (sent.containsKey(call.id));
        try {
            messenger.send(
                    server,
                    Immediates.ofRequest(leftNs, token),
                    result -> onDelivered(call, result),
                    call.expose(context, token, channel));
        } catch (IllegalStateException | IllegalArgumentException refusal) {
            fail(call, refusal);
            return;
        }
        undelivered++;
        call.isSent = true;
        call.askedAtNs = System.nanoTime();
        waiting.remove(call);
        sent.put(call.id, call);
    }

    private synchronized void onDelivered(ClientCall call, Syndrome result) {
        undelivered--;
        if (result != Syndrome.NONE) {
            fail(call, Messenger.failure("cannot call the server at", server.cna(), result));
        }
        sendWaiting();
    }

    private void onReply(ByteBuffer message) {
        ReplyHead head;
        try {
            head = ReplyHead.get(message);
        } catch (RpcException malformed) {
            ClientCall call = sent.get(ReplyHead.lastIdOf(message));
            if (call != null) {
                fail(call, malformed);
            }
            return;
        }
        for (int i = 0; i < head.range(); i++) {
            int bytes = Math.min(head.bytesAt(i), message.remaining());
            ByteBuffer data = message.slice(message.position(), bytes);
            message.position(message.position() + bytes);
            ClientCall call = sent.get(head.idAt(i));
            if (call != null) {
                call.freeArguments();
                if (head.type() != Wire.ACK) {
                    begin(call, head.status(), head.bytesAt(i), data);
                }
            }
        }
    }

    private void begin(ClientCall call, RpcStatus status, int bytes, ByteBuffer firstPiece) {
        try {
            call.beginResponse(status, bytes);
        } catch (OutOfMemoryError noRoom) {
            fail(call, new IOException("no room for a result of " + bytes + " bytes", noRoom));
            return;
        }
        append(call, 0, firstPiece);
    }

    private void append(ClientCall call, int offset, ByteBuffer piece) {
        try {
            if (call.append(offset, piece) && forget(call)) {
                call.complete();
            }
        } catch (RpcException malformed) {
            fail(call, malformed);
        }
    }

    private void fail(ClientCall call, Exception cause) {
        if (forget(call)) {
            call.result.completeExceptionally(cause);
        }
    }

    private void failAll(Exception cause) {
        unfinished().forEach(call -> fail(call, cause));
    }

    /** Returns false if the call had ended already. */
    private boolean forget(ClientCall call) {
        if (!sent.remove(call.id, call) && !waiting.remove(call)) {
            return false;
        }
        copiedBytes -= call.copiedBytes;
        call.freeArguments();
        return true;
    }

    private List<ClientCall> unfinished() {
        List<ClientCall> all = new ArrayList<>(sent.values());
        all.addAll(waiting);
        return all;
    }

    /** Sleeps until the earliest deadline, so that a stream of quick calls seldom wakes it. */
    private synchronized void watch() {
        try {
            while (!isClosed) {
                long nowNs = System.nanoTime();
                sweep(nowNs);
                if (sweepAtNs == Long.MAX_VALUE) {
                    wait();
                } else {
                    TimeUnit.NANOSECONDS.timedWait(this, sweepAtNs - nowNs);
                }
            }
        } catch (InterruptedException _) {
            close();
        }
    }

    private void sweep(long nowNs) {
        long nextNs = hasNewCalls ? nowNs + PROBE_INTERVAL_NS : Long.MAX_VALUE;
        hasNewCalls = false;
        for (ClientCall call : unfinished()) {
            if (call.deadlineNs <= nowNs) {
                fail(call, call.timeout());
            } else {
                nextNs = Math.min(nextNs, Math.min(call.deadlineNs, nowNs + PROBE_INTERVAL_NS));
            }
        }
        sweepAtNs = Math.max(nextNs, nowNs + SWEEP_INTERVAL_NS);
        if (!isProbing) {
            probe(nowNs);
        }
        sendWaiting();
    }

    /** Once its Requests are delivered, only a Send can show that the server has lost them. */
    private void probe(long nowNs) {
        List<ClientCall> asked =
                sent.values().stream()
                        .filter(call -> nowNs - call.askedAtNs >= PROBE_INTERVAL_NS)
                        .toList();
        if (asked.isEmpty()) {
            return;
        }
        asked.forEach(call -> call.askedAtNs = nowNs);
        var probe = new Probe(channel, asked.stream().map(call -> call.id).toList());
        try {
            messenger.send(
                    server,
                    Immediates.ofRequest(0, token),
                    result -> onProbed(asked, result),
                    probe.encode());
            isProbing = true;
        } catch (IllegalStateException refusal) {
            failAll(refusal);
        }
    }

    private synchronized void onProbed(List<ClientCall> asked, Syndrome result) {
        isProbing = false;
        if (result != Syndrome.NONE) {
            FabricException cause = Messenger.failure("lost the server at", server.cna(), result);
            asked.forEach(call -> fail(call, cause));
            sendWaiting();
        }
    }

    private static IllegalStateException closed() {
        return new IllegalStateException("the client or its context is closed");
    }
}
