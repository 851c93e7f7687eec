package io.ubswitch.testkit.loadstore;

import static io.ubswitch.testkit.loadstore.Scene.PATIENCE;
import static io.ubswitch.testkit.loadstore.Scene.TOKEN;
import static io.ubswitch.testkit.loadstore.Scene.allocate;
import static io.ubswitch.testkit.loadstore.Scene.importInto;
import static io.ubswitch.testkit.loadstore.Scene.until;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Counter;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.loadstore.CachedSegment;
import io.ubswitch.endpoint.loadstore.MappedSegment;
import io.ubswitch.endpoint.loadstore.Ownership;
import io.ubswitch.endpoint.loadstore.SharedSegment;
import io.ubswitch.status.Status;
import io.ubswitch.testkit.TestFabric;
import io.ubswitch.testkit.loadstore.Scene.Task;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Load and store across a switch that loses packets and links, on the real clock. A machine that
 * stalls can end any of these short leases, so each test holds whenever that happens.
 */
@Timeout(120)
class LoadStoreFaultsTest {
    private static final Duration LEASE = Duration.ofMillis(250);

    private final TestFabric fabric = TestFabric.start(1);
    private final Context home = fabric.endpoint();
    private final MemorySegment memory = allocate(4096);

    @AfterEach
    void close() {
        fabric.close();
    }

    @Test
    void aMappingOverAChannelSurvivesLoss() throws Exception {
        Context user = fabric.endpoint();
        Segment segment = home.register(memory, TOKEN, Access.values());
        MappedSegment mapped = MappedSegment.mapOverChannel(user, importInto(user, segment));
        fabric.cable(home).lose(0.05);
        for (long count = 0; user.count(Counter.RETRANSMITS) < 5; count++) {
            mapped.putLong(8, count);
            assertThat(mapped.getAndAddLong(0, 1)).isEqualTo(count).isEqualTo(mapped.getLong(8));
        }
    }

    @Test
    void aLostBypassFrameFailsItsAccessAfterThePeerTimeout() throws Exception {
        Context user = fabric.endpoint(settings -> settings.peerTimeout(LEASE));
        Segment segment = home.register(memory, TOKEN, Access.values());
        MappedSegment mapped =
                MappedSegment.map(user, despiteStalls(() -> importInto(user, segment)));
        fabric.cable(home).lose(1);
        assertThatExceptionOfType(FabricException.class)
                .isThrownBy(() -> mapped.putLong(0, 1))
                .matches(failure -> failure.status() == Status.ACK_TIMEOUT);
        assertThat(List.of(mapped.bypassRequests(), mapped.channelRequests()))
                .containsExactly(1L, 0L);
        fabric.cable(home).lose(0);
        assertThat(despiteStalls(() -> mapped.getLong(0))).isZero();
    }

    @Test
    void aHolderThatIsCutOffLosesItsRangeBeforeAnotherGetsItAndCannotWriteBackLate()
            throws Exception {
        SharedSegment shared = share(home);
        Context user = fabric.endpoint();
        CachedSegment cached = joinAndStore(user);
        fabric.cable(user).cut();
        Task<Void> lateFlush =
                Task.start(
                        () -> {
                            assertThatExceptionOfType(FabricException.class)
                                    .isThrownBy(cached::flush);
                            return null;
                        });

        assertThat(shared.getAndSetLong(0, 2)).isZero();
        assertThat(cached.ownership(0)).isEqualTo(Ownership.INVALID);
        assertThatExceptionOfType(FabricException.class).isThrownBy(() -> cached.putLong(0, 3));
        fabric.cable(user).restore();
        lateFlush.get();
        assertThat(despiteStalls(() -> join(user).getLong(0))).isEqualTo(2);
    }

    @Test
    void aRestartedHolderGetsWhatItsEarlierLifeHeld() throws Exception {
        share(home);
        Context user = fabric.endpoint();
        joinAndStore(user);
        fabric.kill(user);
        Context successor = fabric.endpoint(settings -> settings.cna(user.cna()));
        assertThat(despiteStalls(() -> join(successor).getLong(0))).isZero();
    }

    @Test
    void aDeadHomeEndsItsHoldersAndItsSuccessorTakesNothingFromThem() throws Exception {
        share(home);
        Context user = fabric.endpoint();
        CachedSegment cached = joinAndStore(user);
        fabric.kill(home);
        assertThatExceptionOfType(FabricException.class).isThrownBy(() -> cached.getLong(64));
        share(fabric.endpoint(settings -> settings.cna(home.cna())));
        assertThatExceptionOfType(FabricException.class)
                .isThrownBy(cached::close)
                .withMessageStartingWith("stores were not written back");
        assertThat(despiteStalls(() -> join(user).getLong(0))).isZero();
    }

    /** Two writers at once, or a lost or a late Writeback, would give some count out twice. */
    @Test
    void underLossAndCutsNoAcknowledgedCountIsGivenTwice() throws Exception {
        SharedSegment shared = share(home);
        var counts = new Counts();
        List<Worker> workers =
                Stream.generate(() -> new Worker(fabric.endpoint(), counts)).limit(3).toList();
        fabric.cable(home).lose(0.02);
        List<Task<Void>> tasks = workers.stream().map(Task::start).toList();
        Callable<Boolean> hasAnyEnded =
                () -> tasks.stream().anyMatch(task -> task.result().isDone());

        for (Worker victim : workers) {
            long successes = victim.successes.get();
            until(() -> victim.successes.get() > successes + 20 || hasAnyEnded.call());
            fabric.cable(victim.context).cut();
            until(() -> !victim.isJoined.get() || hasAnyEnded.call());
            counts.take(shared.getAndAddLong(0, 1), 0);
            fabric.cable(victim.context).restore();
        }
        counts.isDone.set(true);
        for (Task<Void> task : tasks) {
            task.get();
        }
        shared.close();
        assertThat(memory.get(JAVA_LONG, 0)).isGreaterThanOrEqualTo(counts.next.get());
        assertThat(counts.taken).hasSizeGreaterThan(60);
    }

    private static final class Counts {
        final Set<Long> taken = ConcurrentHashMap.newKeySet();
        final AtomicLong next = new AtomicLong();
        final AtomicBoolean isDone = new AtomicBoolean();

        void take(long count, long least) {
            assertThat(count).as("a count after an acknowledged one").isGreaterThanOrEqualTo(least);
            assertThat(taken.add(count)).as("count %d is new", count).isTrue();
            next.accumulateAndGet(count + 1, Math::max);
        }
    }

    private final class Worker implements Callable<Void> {
        final Context context;
        final AtomicLong successes = new AtomicLong();
        final AtomicBoolean isJoined = new AtomicBoolean();
        private final Counts counts;

        Worker(Context context, Counts counts) {
            this.context = context;
            this.counts = counts;
        }

        @Override
        public Void call() throws InterruptedException {
            while (!counts.isDone.get()) {
                try (CachedSegment cached =
                        CachedSegment.join(context, home.cna(), "data", TOKEN, LEASE)) {
                    isJoined.set(true);
                    while (!counts.isDone.get()) {
                        long least = counts.next.get();
                        long count = cached.getAndAddLong(0, 1);
                        cached.flush();
                        counts.take(count, least);
                        successes.incrementAndGet();
                    }
                } catch (FabricException _) {
                    isJoined.set(false);
                }
            }
            return null;
        }
    }

    private SharedSegment share(Context owner) {
        return SharedSegment.share(owner, "data", memory, TOKEN, 64, LEASE);
    }

    private CachedSegment join(Context user) throws Exception {
        return CachedSegment.join(user, home.cna(), "data", TOKEN, PATIENCE);
    }

    /** Returns a holder with a store that is not written back. */
    private CachedSegment joinAndStore(Context user) throws Exception {
        return despiteStalls(
                () -> {
                    CachedSegment cached = join(user);
                    cached.putLong(0, 1);
                    return cached;
                });
    }

    private static <T> T despiteStalls(Callable<T> step) throws Exception {
        for (int attempt = 1; ; attempt++) {
            try {
                return step.call();
            } catch (FabricException failure) {
                if (attempt == 20) {
                    throw failure;
                }
            }
        }
    }
}
