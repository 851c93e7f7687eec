package io.ubswitch.testkit.loadstore;

import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** What the tests of load and store have in common. */
final class Scene {
    static final int TOKEN = 0x5EC2E7;
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Scene() {}

    static MemorySegment allocate(long bytes) {
        return Arena.ofAuto().allocate(bytes, 4096);
    }

    static RemoteSegment importInto(Context user, Segment segment)
            throws IOException, InterruptedException {
        return user.importSegment(segment.descriptor(), TOKEN, PATIENCE);
    }

    static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(condition);
    }

    /** A task on a thread of its own. */
    record Task<T>(FutureTask<T> result, Thread thread) {
        static <T> Task<T> start(Callable<T> work) {
            var result = new FutureTask<>(work);
            return new Task<>(result, Thread.ofPlatform().daemon().start(result));
        }

        T get() throws Exception {
            return result.get();
        }
    }
}
