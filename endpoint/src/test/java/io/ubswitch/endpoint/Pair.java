package io.ubswitch.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Two contexts joined directly over loopback, with a segment and a Jetty each. */
final class Pair implements AutoCloseable {
    static final int A = 0x000101;
    static final int B = 0x000202;
    static final int TOKEN = 0x5EC2E7;
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final InetSocketAddress addressA;
    final InetSocketAddress addressB;
    final List<Context> opened = new ArrayList<>();

    Pair() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (var first = new DatagramSocket(0, loopback);
                var second = new DatagramSocket(0, loopback)) {
            addressA = new InetSocketAddress(loopback, first.getLocalPort());
            addressB = new InetSocketAddress(loopback, second.getLocalPort());
        }
    }

    ContextBuilder builderA() {
        return Context.builder().cna(A).listen(addressA).peer(addressB);
    }

    ContextBuilder builderB() {
        return Context.builder().cna(B).listen(addressB).peer(addressA);
    }

    Side open(ContextBuilder builder, int bytes) throws IOException {
        Context context = builder.open();
        opened.add(context);
        MemorySegment memory = Arena.ofAuto().allocate(bytes, 64);
        Segment segment = context.register(memory, TOKEN, Access.values());
        Jfc completions = context.createJfc();
        Jetty jetty = context.jetty(completions).token(TOKEN).create();
        return new Side(context, segment.publish("data"), jetty.publish("inbox"), completions);
    }

    @Override
    public void close() {
        opened.forEach(Context::close);
    }

    record Side(Context context, Segment segment, Jetty jetty, Jfc completions) {
        RemoteSegment dataOf(int cna) throws FabricException, InterruptedException {
            return context.importSegment(cna, "data", TOKEN, PATIENCE);
        }

        RemoteJetty inboxOf(int cna) throws FabricException, InterruptedException {
            return context.importJetty(cna, "inbox", TOKEN, PATIENCE);
        }

        Completion next() throws InterruptedException {
            var completion = new Completion();
            assertThat(completions.await(completion, PATIENCE)).as("a completion").isTrue();
            return completion;
        }

        MemorySegment memory() {
            return segment.memory();
        }

        void fill(long seed) {
            byte[] bytes = new byte[(int) segment.length()];
            new Random(seed).nextBytes(bytes);
            memory().copyFrom(MemorySegment.ofArray(bytes));
        }
    }
}
