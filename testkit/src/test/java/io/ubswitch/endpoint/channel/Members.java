package io.ubswitch.endpoint.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.status.Syndrome;
import io.ubswitch.testkit.TestFabric;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A base for tests of channels on a fabric. Endpoints get the CNAs 1, 2, 3 and so on. */
@Timeout(120)
abstract class Members {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final int PAGE = MemoryChannel.PAGE_BYTES;

    final TestFabric fabric = TestFabric.start(6);

    @AfterEach
    void close() {
        fabric.close();
    }

    static ChannelBuilder builder(Context context, boolean isTotal) {
        return MemoryChannel.builder(context, "test").timeout(PATIENCE).totalOrder(isTotal);
    }

    /** Each joins through the one before it. */
    List<MemoryChannel> members(int count, boolean isTotal) throws Exception {
        List<MemoryChannel> members = new ArrayList<>();
        members.add(builder(fabric.endpoint(), isTotal).create());
        while (members.size() < count) {
            int contact = members.getLast().members().getLast();
            members.add(builder(fabric.endpoint(), isTotal).join(contact, PATIENCE));
        }
        return members;
    }

    static MemorySegment random(int bytes) {
        byte[] data = new byte[bytes];
        new Random(bytes).nextBytes(data);
        return MemorySegment.ofArray(data);
    }

    static void settle(MemoryChannel writer) throws Exception {
        assertThat(writer.awaitAllReceived(PATIENCE)).contains(new Receipt(List.of()));
    }

    static <T> Future<T> start(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    static void assertFails(Syndrome expected, ThrowingCallable call) {
        assertThatExceptionOfType(FabricException.class)
                .isThrownBy(call)
                .satisfies(failure -> assertThat(failure.syndrome()).isEqualTo(expected));
    }
}
