package io.ubswitch.endpoint.rpc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;

/** One admitted call at the server, from its Request to its Response. */
final class ServerCall {
    final Client client;
    final RequestHead head;
    final Arguments arguments;

    private final Dispatcher server;
    private final long deadlineNs;
    private final ReentrantLock fetching = new ReentrantLock();
    private boolean owesAck;
    private boolean hasStarted;
    private boolean isAnswered;
    private long heldBytes;

    ServerCall(
            Dispatcher server, Client client, RequestHead head, Arguments arguments, long leftNs) {
        this.server = server;
        this.client = client;
        this.head = head;
        this.arguments = arguments;
        deadlineNs = System.nanoTime() + leftNs;
        owesAck = head.wantsAck();
    }

    long leftNs() {
        return deadlineNs - System.nanoTime();
    }

    /** Hands the call to a worker, after its arguments are here if the method wants that. */
    void dispatch(MethodTable.Entry method) throws RpcException {
        if (method.mode() == ArgumentMode.BY_REFERENCE) {
            assign(method.handler());
            return;
        }
        checkLength();
        if (arguments.areHere()) {
            assign(method.handler());
        } else {
            Thread.ofVirtual().name("ubswitch-rpc-fetch").start(() -> fetchFor(method.handler()));
        }
    }

    byte[] fetchArguments() throws IOException, InterruptedException {
        fetching.lockInterruptibly();
        try {
            if (arguments.areHere()) {
                return arguments.fetchAll();
            }
            checkLength();
            holdMemory();
            byte[] all = arguments.fetchAll();
            acknowledge();
            return all;
        } finally {
            fetching.unlock();
        }
    }

    synchronized void acknowledge() {
        arguments.release();
        if (owesAck && !isAnswered) {
            owesAck = false;
            server.replies.ack(client, head);
        }
    }

    synchronized void fail(RpcStatus status, String reason) {
        answer(status, Payloads.ofFailure(reason, hasStarted));
    }

    /** Only the first answer counts. */
    synchronized void answer(RpcStatus status, byte[] data) {
        if (!isAnswered) {
            isAnswered = true;
            arguments.release();
            if (heldBytes > 0) {
                server.argumentMemory.give(client.key(), heldBytes);
            }
            server.replies.respond(client, head, owesAck, status, data, () -> server.onEnd(this));
        }
    }

    private void checkLength() throws RpcException {
        if (arguments.length() > server.maxArgumentBytes) {
            throw new RpcException(
                    RpcStatus.ARGUMENT_BUFFER_TOO_SMALL,
                    "the server takes up to %d bytes of arguments by value, not %d"
                            .formatted(server.maxArgumentBytes, arguments.length()),
                    false);
        }
    }

    private void holdMemory() throws RpcException, InterruptedException {
        synchronized (this) {
            if (heldBytes > 0 || arguments.length() == 0) {
                return;
            }
        }
        if (!server.argumentMemory.take(client.key(), arguments.length(), deadlineNs)) {
            throw new RpcException(
                    RpcStatus.TIMEOUT, "the server had no room for the arguments in time", false);
        }
        synchronized (this) {
            if (isAnswered) {
                server.argumentMemory.give(client.key(), arguments.length());
            } else {
                heldBytes = arguments.length();
            }
        }
    }

    private void fetchFor(RpcHandler handler) {
        try {
            fetchArguments();
            assign(handler);
        } catch (RpcException refusal) {
            fail(refusal.status(), refusal.reason());
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError fault) {
            fail(
                    leftNs() > 0 ? RpcStatus.REFUSED : RpcStatus.TIMEOUT,
                    "the server cannot read the arguments: " + fault);
        }
    }

    private void assign(RpcHandler handler) {
        try {
            server.workers.execute(() -> run(handler));
        } catch (RuntimeException refusal) {
            fail(RpcStatus.REFUSED, "no worker takes the call: " + refusal);
        }
    }

    private void run(RpcHandler handler) {
        if (start()) {
            try {
                byte[] result = handler.handle(new RpcRequest(this));
                answer(RpcStatus.SUCCESS, requireNonNull(result, "the method returned null"));
            } catch (Exception | Error thrown) {
                fail(RpcStatus.REFUSED, thrown.toString());
            }
        }
    }

    private synchronized boolean start() {
        if (leftNs() <= 0) {
            fail(RpcStatus.TIMEOUT, "the deadline passed before a worker was free");
        }
        hasStarted = !isAnswered;
        return hasStarted;
    }
}
