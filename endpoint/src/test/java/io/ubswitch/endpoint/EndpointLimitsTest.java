package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static io.ubswitch.endpoint.Pair.PATIENCE;
import static io.ubswitch.endpoint.Pair.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.endpoint.loadstore.LentSegment;
import io.ubswitch.endpoint.rpc.FunctionId;
import io.ubswitch.endpoint.rpc.RpcClient;
import io.ubswitch.endpoint.rpc.RpcServer;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.endpoint.socket.SocketService;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The library's limits, each tried just past its value. */
class EndpointLimitsTest extends TwoSides {
    private static final int OBJECTS = 65_536;
    private static final long MOST_BYTES_FOR_AN_OBJECT = 8192;

    @Test
    void aSettingJustPastItsLimitIsRefused() {
        Context context = a.context();
        JettyBuilder jetty = context.jetty(a.completions());
        assertRefused(() -> jetty.sendDepth(65_537), "65536");
        assertRefused(() -> jetty.receiveDepth(65_537), "65536");
        assertRefused(() -> jetty.channels(17), "16");
        var members = Collections.nCopies(257, a.jetty());
        assertRefused(() -> context.createJettyGroup(GroupPolicy.values()[0], 0, members), "256");
        assertRefused(() -> RpcClient.builder(context).window(4097), "4096");
        assertRefused(() -> RpcClient.builder(context).maxInlineBytes(65_517), "65516");
        assertRefused(() -> RpcServer.builder(context).maxCalls(16_385), "16384");
        assertRefused(() -> RpcServer.builder(context).maxMemoryBytes((1 << 30) + 1), "1073741824");
        assertRefused(
                () -> RpcServer.builder(context).maxArgumentBytes((1 << 30) + 1), "1073741824");
        assertRefused(() -> SocketService.open(context, 0, (64 << 20) + 1), "67108864");
        assertRefused(
                () -> MemoryChannel.builder(context, "c").timeout(Duration.ofHours(25)), "day");
        Duration lease = Duration.ofHours(1).plusMillis(1);
        assertRefused(() -> LentSegment.lend(context, "m", a.memory(), 0, lease), "1 hour");
    }

    @Test
    void aNinthPortAndAThirtyThirdRangeAreRefused() {
        ContextBuilder builder = pair.builderA();
        var request = new WorkRequest().receive(0);
        IntConsumer addPort =
                n -> builder.addPort(new InetSocketAddress("127.0.0.1", 1 + n), pair.addressB);

        assertHolds(7, addPort, "8");
        assertHolds(32, _ -> request.add(a.segment(), 0, 1), "32 ranges");
    }

    @Test
    void aMessageOfMoreThan16GibIsRefused() throws Exception {
        long bytes = (16L << 30) + 1;
        Segment vast = a.context().reserve(bytes).register();
        RemoteJetty inbox = a.inboxOf(B);

        assertRefused(() -> a.jetty().postSend(0, vast, 0, bytes, inbox), "17179869184");
    }

    @Test
    @SuppressWarnings("restricted")
    void moreThan1GibOfConfinedMemoryIsNotCopied() throws Exception {
        RemoteJetty inbox = a.inboxOf(B);
        try (Arena confined = Arena.ofConfined()) {
            MemorySegment vast =
                    new LazyMemory().allocate((1 << 30) + 1).reinterpret(confined, null);

            assertRefused(() -> a.context().createAsyncJetty().send(vast, inbox), "up to 1 GiB");
        }
    }

    @Test
    void aHandlerThatKeepsFailingIsLoggedOnceASecond() throws Exception {
        Segment broken =
                lazy(
                        (_, _) -> {
                            throw new IllegalStateException("planned");
                        });
        RemoteSegment remote = imported(broken, 0);
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger(Context.class.getName());
        log.setFilter(
                record ->
                        !record.getMessage().contains("fill")
                                || !warnings.add(record.getMessage()));
        long startNs = System.nanoTime();
        try {
            for (int access = 0; access < 20; access++) {
                a.jetty().postWrite(0, a.segment(), 0, remote, 0, 1);
                assertThat(verdict()).isEqualTo(Syndrome.PAGE_FAULT_UNRESOLVED);
            }
        } finally {
            log.setFilter(null);
        }

        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNs);
        assertThat(warnings).hasSizeBetween(1, 1 + (int) seconds);
    }

    @Test
    @Tag("long")
    void closingGivesUpOnAStuckHandlerAndCanBeRepeated() throws Exception {
        var entered = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Boolean>();
        Segment stuck =
                lazy(
                        (_, _) -> {
                            entered.complete(true);
                            released.join();
                        });
        a.jetty().postWrite(0, a.segment(), 0, imported(stuck, 0), 0, 1);
        entered.join();

        assertThatIllegalStateException().isThrownBy(stuck::close).withMessageContaining("10 s");

        assertThat(a.next().syndrome()).isEqualTo(Syndrome.REMOTE_ABORT);
        released.complete(true);
        stuck.close();
    }

    @Test
    @Tag("long")
    void segmentsJettiesAndNamesHaveLimitsAndTheContextGoesOn() throws Exception {
        Context context = a.context();
        MemorySegment memory = allocate(64);

        assertHolds(OBJECTS - 1, _ -> context.register(memory), "at most 65536 segments");
        assertHolds(OBJECTS - 1, _ -> context.jetty(a.completions()).create(), "at most 65536");
        assertHolds(2 * OBJECTS - 2, n -> a.segment().publish("n" + n), "at most 131072 names");

        a.jetty().postWrite(0, a.segment(), 0, a.dataOf(B), 0, 1);
        assertThat(verdict()).isEqualTo(Syndrome.NONE);
    }

    @Test
    @Tag("long")
    void anRpcServerAndItsClientHaveLimits() throws Exception {
        var released = new CompletableFuture<byte[]>();
        var methods = RpcServer.builder(b.context());
        assertHolds(4096, n -> methods.method("m" + n, _ -> released.join()), "4096");
        try (var _ = methods.start("rpc");
                var client =
                        RpcClient.builder(a.context()).timeout(PATIENCE).connect(B, "rpc", 0)) {
            FunctionId method = client.lookUp("m0");
            try {
                assertHolds(OBJECTS, _ -> client.callAsync(method, new byte[0]).isDone(), "65,536");
            } finally {
                released.complete(new byte[0]);
            }
        }
    }

    @Test
    @Tag("long")
    void aContextHas8192Connections() throws Exception {
        try (var near = SocketService.open(a.context(), TOKEN);
                var far = SocketService.open(b.context(), TOKEN);
                var port = far.listen(80)) {
            for (int connection = 0; connection < 8192; connection++) {
                near.connect(B, 80, PATIENCE);
                port.accept();
            }

            assertThatThrownBy(() -> near.connect(B, 80, PATIENCE)).hasMessageContaining("8192");
        }
    }

    private Segment lazy(PageFaultHandler handler) {
        return b.context()
                .segment(allocate(4096))
                .access(Access.WRITE)
                .onFirstUse(handler)
                .register();
    }

    /** So many fit, at a bounded cost each, and the next is refused. */
    private static void assertHolds(int count, IntConsumer add, String message) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        add.accept(0); // This loads the classes.
        long before = threads.getCurrentThreadAllocatedBytes();
        IntStream.range(1, count).forEach(add);
        assertThat((threads.getCurrentThreadAllocatedBytes() - before) / count)
                .isLessThan(MOST_BYTES_FOR_AN_OBJECT);
        assertRefused(() -> add.accept(count), message);
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call)
                .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class)
                .hasMessageContaining(message);
    }
}
