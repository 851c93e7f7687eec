package io.ubswitch.perf.soak.layers;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.rpc.ArgumentMode;
import io.ubswitch.endpoint.rpc.FunctionId;
import io.ubswitch.endpoint.rpc.RpcClient;
import io.ubswitch.endpoint.rpc.RpcHandler;
import io.ubswitch.endpoint.rpc.RpcServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;

/** URPC: calls that overlap, with arguments in every mode. The server echoes and counts them. */
final class Calls implements Layer {
    private static final String NAME = "soak-calls";
    private static final FunctionId BY_VALUE = FunctionId.custom(100);
    private static final FunctionId BY_REFERENCE = FunctionId.custom(101);
    private static final FunctionId RUNS = FunctionId.custom(102);
    private static final int CALLS = 16;
    private static final int INLINE_BYTES = 1024;

    /** The longest results need two Sends. */
    private static final int MOST_BYTES = 128 << 10;

    @Override
    public String label() {
        return "urpc";
    }

    @Override
    public IntSupplier serve(Context context, int token, int hosts) {
        Map<Integer, Long> runsByCna = new ConcurrentHashMap<>();
        RpcHandler echo =
                request -> {
                    runsByCna.merge(request.callerCna(), 1L, Long::sum);
                    return request.arguments();
                };
        RpcHandler runs =
                request ->
                        ByteBuffer.allocate(Long.BYTES)
                                .putLong(runsByCna.getOrDefault(request.callerCna(), 0L))
                                .array();
        return start(context, token, echo, runs)::callCount;
    }

    static RpcServer start(Context context, int token, RpcHandler echo, RpcHandler runs) {
        return RpcServer.builder(context)
                .token(token)
                .method(BY_VALUE, "by-value", ArgumentMode.BY_VALUE, echo)
                .method(BY_REFERENCE, "by-reference", ArgumentMode.BY_REFERENCE, echo)
                .method(RUNS, "runs", ArgumentMode.BY_VALUE, runs)
                .start(NAME);
    }

    @Override
    public void visit(Visit visit) throws IOException, InterruptedException, Visit.Wrong {
        try (RpcClient client =
                RpcClient.builder(visit.context())
                        .maxInlineBytes(INLINE_BYTES)
                        .timeout(Visit.TIMEOUT)
                        .connect(visit.cna(), NAME, visit.token())) {
            long before = runs(client);
            List<byte[]> sent = new ArrayList<>();
            List<Future<byte[]>> results = new ArrayList<>();
            for (int i = 0; i < CALLS; i++) {
                byte[] arguments = visit.bytes(visit.size(MOST_BYTES));
                FunctionId method = visit.random().nextBoolean() ? BY_VALUE : BY_REFERENCE;
                sent.add(arguments);
                results.add(client.callAsync(method, arguments));
            }
            for (int i = 0; i < CALLS; i++) {
                visit.verify("a result", 1, sent.get(i), results.get(i).get());
            }
            visit.verify("the number of calls that ran", CALLS, runs(client) - before);
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw new IllegalStateException(failed);
        }
    }

    private static long runs(RpcClient client) throws IOException, InterruptedException {
        return ByteBuffer.wrap(client.call(RUNS, new byte[0])).getLong();
    }
}
