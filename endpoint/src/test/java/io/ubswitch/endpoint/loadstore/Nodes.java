package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;

/** Two contexts joined directly over loopback. */
record Nodes(Context home, Context user) implements AutoCloseable {
    static final int HOME = 0x0101;
    static final int USER = 0x0202;
    static final int TOKEN = 0x5EC2E7;
    static final Duration PATIENCE = Duration.ofSeconds(60);

    static Nodes open() throws IOException {
        return open(builder -> builder);
    }

    static Nodes open(UnaryOperator<ContextBuilder> userSettings) throws IOException {
        InetSocketAddress first;
        InetSocketAddress second;
        try (var one = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                var other = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            first = (InetSocketAddress) one.getLocalSocketAddress();
            second = (InetSocketAddress) other.getLocalSocketAddress();
        }
        return new Nodes(
                Context.builder().cna(HOME).listen(first).peer(second).open(),
                userSettings.apply(Context.builder().cna(USER).listen(second).peer(first)).open());
    }

    static MemorySegment allocate(long bytes) {
        return Arena.ofAuto().allocate(bytes, 4096);
    }

    static <T> Future<T> inBackground(Callable<T> task) {
        var future = new FutureTask<>(task);
        Thread.ofPlatform().daemon().start(future);
        return future;
    }

    @Override
    public void close() {
        user.close();
        home.close();
    }
}
