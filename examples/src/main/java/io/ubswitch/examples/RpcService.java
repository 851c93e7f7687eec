package io.ubswitch.examples;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.rpc.ArgumentMode;
import io.ubswitch.endpoint.rpc.FunctionId;
import io.ubswitch.endpoint.rpc.RpcCall;
import io.ubswitch.endpoint.rpc.RpcClient;
import io.ubswitch.endpoint.rpc.RpcException;
import io.ubswitch.endpoint.rpc.RpcMethod;
import io.ubswitch.endpoint.rpc.RpcRequest;
import io.ubswitch.endpoint.rpc.RpcServer;
import io.ubswitch.testkit.TestFabric;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;

/** A service with a method for each way to pass arguments, and a client that calls them. */
public final class RpcService {
    private static final int TOKEN = 0xCA11;
    private static final int CHUNK_BYTES = 256 << 10;

    private RpcService() {}

    public static void main(String[] args) throws Exception {
        try (var fabric = TestFabric.start()) {
            Context host = fabric.endpoint();
            try (var _ = serve(host);
                    var client =
                            RpcClient.builder(fabric.endpoint())
                                    .connect(host.cna(), "tools", TOKEN)) {
                call(client);
            }
        }
    }

    private static RpcServer serve(Context context) {
        return RpcServer.builder(context)
                .token(TOKEN)
                .method("square", RpcService::square)
                .method("count", request -> bytesOf(request.arguments().length))
                .method("find", ArgumentMode.BY_REFERENCE, RpcService::findFirstNonZero)
                .start("tools");
    }

    private static byte[] square(RpcRequest request) throws IOException, InterruptedException {
        long value = valueOf(request.arguments());
        return bytesOf(Math.multiplyExact(value, value));
    }

    /** What lies behind the chunk with the answer never crosses the fabric. */
    private static byte[] findFirstNonZero(RpcRequest request)
            throws IOException, InterruptedException {
        MemorySegment zeros = MemorySegment.ofArray(new byte[CHUNK_BYTES]);
        MemorySegment chunk = MemorySegment.ofArray(new byte[CHUNK_BYTES]);
        for (long at = 0; at < request.length(); at += CHUNK_BYTES) {
            request.read(at, chunk.asSlice(0, Math.min(CHUNK_BYTES, request.length() - at)));
            long found = chunk.mismatch(zeros);
            if (found >= 0) {
                return bytesOf(at + found);
            }
        }
        return bytesOf(-1);
    }

    private static void call(RpcClient client) throws Exception {
        IO.println("methods: " + client.customMethods().stream().map(RpcMethod::name).toList());

        FunctionId square = client.lookUp("square");
        IO.println("inline: " + valueOf(client.call(square, bytesOf(12))));

        var counted = client.callAsync(client.lookUp("count"), new byte[100_000]);
        IO.println("external: " + valueOf(counted.get()));

        RpcCall search;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment haystack = arena.allocate(16 << 20);
            haystack.set(JAVA_BYTE, 300_000, (byte) 1);
            search = client.start(client.lookUp("find"), haystack, Duration.ofSeconds(30));
            search.argumentsFree().get();
        }
        IO.println("by reference: " + valueOf(search.result().get()));

        try {
            client.call(square, bytesOf(Long.MAX_VALUE));
        } catch (RpcException failure) {
            IO.println(failure.getMessage());
        }
    }

    private static byte[] bytesOf(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    private static long valueOf(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong();
    }
}
