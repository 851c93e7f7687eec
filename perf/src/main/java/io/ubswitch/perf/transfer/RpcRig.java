package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.rpc.FunctionId;
import io.ubswitch.endpoint.rpc.RpcClient;
import io.ubswitch.endpoint.rpc.RpcRequest;
import io.ubswitch.endpoint.rpc.RpcServer;
import io.ubswitch.lab.DataPattern;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Calls of a method that returns its arguments. The client checks every result. */
final class RpcRig implements Rig {
    static final int MAX_DEPTH = 4096;

    private static final String SERVICE = "ubperf rpc";
    private static final String METHOD = "echo";

    private final Session session;
    private final Plan plan;
    private final Queue<CompletableFuture<byte[]>> outstanding = new ArrayDeque<>();
    private final RpcClient client;
    private final FunctionId echo;
    private byte[] arguments = {};
    private int depth;
    private long posted;
    private long wrongResults;

    RpcRig(Session session, Plan plan) throws IOException, InterruptedException {
        this.session = session;
        this.plan = plan;
        client =
                RpcClient.builder(session.context())
                        .window(plan.maxDepth())
                        .connect(session.importJetty(SERVICE));
        echo = client.lookUp(METHOD);
    }

    /** The server's side, whose own threads do the work. */
    static Rig serve(Session session, Plan plan) {
        RpcServer server =
                RpcServer.builder(session.context())
                        .method(METHOD, RpcRequest::arguments)
                        .start(SERVICE);
        return new Served(session, plan, server);
    }

    @Override
    public Meter meter(Round round) {
        arguments = new byte[(int) round.bytes()];
        new DataPattern(round.pass()).fill(MemorySegment.ofArray(arguments), 0);
        depth = plan.depthFor(round.bytes());
        posted = 0;
        wrongResults = 0;
        return new Repeater(
                session,
                plan.benchmark(),
                round,
                this::call,
                () -> awaitAllBut(0),
                Repeater.NOTHING);
    }

    @Override
    public long posted() {
        return posted;
    }

    @Override
    public long countErrors(long peerRequests) {
        return wrongResults;
    }

    @Override
    public void close() {
        client.close();
    }

    private void call() throws IOException, InterruptedException {
        posted++;
        if (plan.benchmark().isLatency()) {
            check(client.call(echo, arguments));
        } else {
            awaitAllBut(depth - 1);
            outstanding.add(client.callAsync(echo, arguments));
        }
    }

    private void awaitAllBut(int left) throws IOException, InterruptedException {
        try {
            while (outstanding.size() > left) {
                check(outstanding.remove().get());
            }
        } catch (ExecutionException failed) {
            throw new IOException("the test failed: " + failed.getCause(), failed);
        }
    }

    private void check(byte[] result) {
        wrongResults += Arrays.equals(result, arguments) ? 0 : 1;
    }

    private record Served(Session session, Plan plan, RpcServer server) implements Rig {
        @Override
        public Meter meter(Round round) {
            return new Repeater(
                    session,
                    plan.benchmark(),
                    round,
                    Repeater.NOTHING,
                    Repeater.NOTHING,
                    session::doze);
        }

        @Override
        public long posted() {
            return 0;
        }

        @Override
        public long countErrors(long peerRequests) {
            return 0;
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
