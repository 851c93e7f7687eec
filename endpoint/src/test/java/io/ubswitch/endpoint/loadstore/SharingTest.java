package io.ubswitch.endpoint.loadstore;

import static io.ubswitch.endpoint.loadstore.Nodes.HOME;
import static io.ubswitch.endpoint.loadstore.Nodes.PATIENCE;
import static io.ubswitch.endpoint.loadstore.Nodes.TOKEN;
import static io.ubswitch.endpoint.loadstore.Nodes.allocate;
import static io.ubswitch.endpoint.loadstore.Nodes.inBackground;
import static io.ubswitch.endpoint.loadstore.Ownership.INVALID;
import static io.ubswitch.endpoint.loadstore.Ownership.READ;
import static io.ubswitch.endpoint.loadstore.Ownership.WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.status.Syndrome;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Sharing and lending between two contexts. Leases end only where a test moves a clock. */
@Timeout(120)
class SharingTest {
    private static final Duration LEASE = Duration.ofHours(1);

    private final MemorySegment memory = allocate(300_001);
    private final AtomicLong homeClock = new AtomicLong();
    private Nodes nodes;

    @BeforeEach
    void open() throws Exception {
        nodes = Nodes.open();
    }

    @AfterEach
    void closingTheContextsEndsTheThreads() {
        nodes.close();
        await().pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(
                        () ->
                                Thread.getAllStackTraces().keySet().stream()
                                        .noneMatch(
                                                thread ->
                                                        thread.getName()
                                                                .equals("ubswitch-ownership")));
    }

    @Test
    void ownershipFollowsTheAccessesOfHoldersAndOfTheHome() throws Exception {
        SharedSegment home = share(1024);
        CachedSegment first = join();
        CachedSegment second = join();
        List<OwnedMemory> all = List.of(home, first, second);
        assertThat(home.holderCount()).isEqualTo(2);

        first.putLong(0, 1);
        assertStates(all, INVALID, WRITE, INVALID);
        assertThat(memory.get(JAVA_LONG, 0)).as("not written back yet").isZero();
        assertThat(second.getLong(0)).isEqualTo(1);
        assertThat(home.getLong(0)).isEqualTo(1);
        assertStates(all, READ, READ, READ);
        home.putLong(8, 2);
        assertStates(all, WRITE, INVALID, INVALID);
        assertThat(second.getAndAddLong(8, 1)).isEqualTo(2);
        first.putLong(1024, 4);
        assertStates(all, INVALID, INVALID, WRITE);

        second.release(0, 1, READ);
        assertStates(all, INVALID, INVALID, READ);
        assertThat(memory.get(JAVA_LONG, 8)).isEqualTo(3);
        first.acquire(1000, 5000, WRITE);
        assertStates(all, INVALID, WRITE, INVALID);
        assertThat(first.ownership(5999)).isEqualTo(WRITE);
        assertThat(first.ownership(6144)).isEqualTo(INVALID);

        home.close();
        assertThat(memory.get(JAVA_LONG, 1024)).isEqualTo(4);
        assertFails(() -> first.getLong(1024), Syndrome.MEMORY_RECALLED);
        first.close();
    }

    @Test
    void onlyDirtyLinesAreWrittenBack() throws Exception {
        share(4096);
        CachedSegment cached = join();
        cached.putByte(70, (byte) 1);
        cached.putByte(300_000, (byte) 1);
        assertThat(cached.compareAndExchangeLong(256, 5, 6)).isZero();
        memory.fill((byte) 9); // Behind the protocol's back, to see what it overwrites.
        cached.flush();

        byte[] expected = allocate(300_001).fill((byte) 9).toArray(JAVA_BYTE);
        MemorySegment.ofArray(expected).asSlice(64, 64).fill((byte) 0).set(JAVA_BYTE, 6, (byte) 1);
        MemorySegment.ofArray(expected)
                .asSlice(299_968)
                .fill((byte) 0)
                .set(JAVA_BYTE, 32, (byte) 1);
        assertThat(memory.toArray(JAVA_BYTE)).isEqualTo(expected);
        assertThat(cached.ownership(70)).isEqualTo(WRITE);
    }

    @Test
    void aCacheKeepsTheContractsOfFabricMemory() throws Exception {
        SharedSegment home = share(960);
        CachedSegment cached = join();
        byte[] model = Contracts.checkBulk(cached, new Random(1));
        byte[] seen = new byte[model.length];
        home.get(0, MemorySegment.ofArray(seen));
        assertThat(seen).isEqualTo(model);
        Contracts.checkAtomics(cached, 40);
        Contracts.checkNoAllocation(cached);
        Contracts.checkNoAllocation(home);
    }

    @Test
    void theLargestMemoryIsSharedOnTheUsualTerms() throws Exception {
        long last = (1L << 40) - Long.BYTES;
        MemorySegment vast = nodes.home().reserve(1L << 40).register().memory();
        SharedSegment home = SharedSegment.share(nodes.home(), "data", vast, TOKEN);
        try (CachedSegment cached = join()) {
            assertThat(cached.rangeBytes()).isEqualTo(4 << 20);
            cached.putLong(last, 7);
        }
        assertThat(home.getLong(last)).isEqualTo(7);
    }

    @Test
    void threadsOnAllNodesCountTogether() throws Exception {
        SharedSegment home = share(64);
        List<Future<?>> adders = new ArrayList<>();
        for (OwnedMemory node : List.of(home, join(), join())) {
            for (int thread = 0; thread < 2; thread++) {
                adders.add(
                        inBackground(
                                () -> {
                                    for (int i = 0; i < 50; i++) {
                                        long before = node.getAndAddLong(0, 1);
                                        node.getAndAddLong(64, 1);
                                        assertThat(node.getLong(0)).isGreaterThan(before);
                                        node.release(0, 128, i % 2 == 0 ? READ : INVALID);
                                    }
                                    return null;
                                }));
            }
        }
        for (Future<?> adder : adders) {
            adder.get();
        }
        assertThat(List.of(home.getLong(0), home.getLong(64))).containsExactly(300L, 300L);
    }

    @Test
    void memoryHasOneBorrowerUntilItIsReturnedOrRecalled() throws Exception {
        LentSegment lent = LentSegment.lend(nodes.home(), "data", memory, TOKEN, LEASE);
        CachedSegment first = borrow(PATIENCE);
        first.putLong(0, 1);
        assertThat(lent.isBorrowed()).isTrue();
        awaitRefusalOfBorrowing();

        Future<CachedSegment> waiter = inBackground(() -> borrow(PATIENCE));
        first.close();
        CachedSegment second = waiter.get();
        assertThat(second.getAndAddLong(0, 1)).isEqualTo(1);

        assertThat(lent.recall()).isTrue();
        assertThat(lent.isBorrowed()).isFalse();
        assertThat(memory.get(JAVA_LONG, 0)).isEqualTo(2);
        assertFails(() -> second.getLong(0), Syndrome.MEMORY_RECALLED);
        second.close();
        awaitRefusalOfBorrowing();

        memory.set(JAVA_LONG, 0, 3);
        lent.offer();
        assertThat(borrow(PATIENCE).getLong(0)).isEqualTo(3);
        lent.close();
        assertThatIllegalStateException().isThrownBy(lent::offer);
    }

    @Test
    void aFormerBorrowerWhoseClockStoodStillCannotWriteBack() throws Exception {
        var lent = new LentSegment(openHome(Home.Offer.LENT, 4096));
        CachedSegment former = borrow(PATIENCE);
        former.putLong(0, 1);
        homeClock.addAndGet(LEASE.toNanos());
        assertThat(lent.recall()).isFalse();
        lent.offer();
        try (CachedSegment next = borrow(PATIENCE)) {
            next.putLong(0, 2);
        }

        assertFails(former::flush, Syndrome.REMOTE_ABORT);
        assertThat(nodes.home().count(Syndrome.TOKEN_ID_UNKNOWN)).isEqualTo(1);
        assertThat(memory.get(JAVA_LONG, 0)).isEqualTo(2);
        assertThat(former.ownership(0)).isEqualTo(INVALID);
        assertFails(former::close, Syndrome.REMOTE_ABORT);
    }

    @Test
    void aHolderThatSleptThroughItsLeaseUsesNothing() throws Exception {
        SharedSegment home = share(4096);
        var clock = new AtomicLong();
        var cached =
                CachedSegment.open(
                        nodes.user(), Home.Offer.SHARED, HOME, "data", TOKEN, PATIENCE, clock::get);
        cached.putLong(0, 1);
        clock.addAndGet(LEASE.toNanos());
        assertThat(cached.ownership(0)).isEqualTo(INVALID);
        assertFails(() -> cached.getLong(0), Syndrome.LEASE_EXPIRED);
        assertFails(cached::flush, Syndrome.LEASE_EXPIRED);
        assertThat(home.getLong(0)).isZero();
    }

    @Test
    void strayMessagesDisturbNothing() throws Exception {
        SharedSegment home = share(4096);
        home.putLong(0, 1);
        RemoteJetty inbox = nodes.user().importJetty(HOME, "shared/data", TOKEN, PATIENCE);
        AsyncJetty stranger = nodes.user().createAsyncJetty();
        stranger.send(allocate(3), inbox);
        byte[] leave = Message.unnumbered(Message.Verb.LEAVE, Arbiter.HOME, 0).encode();
        stranger.send(MemorySegment.ofArray(leave), inbox);
        assertThatThrownBy(() -> stranger.send(allocate(4096), inbox))
                .isInstanceOf(FabricException.class);
        assertThat(join().getLong(0)).isEqualTo(1);
        assertThat(home.ownership(0)).isEqualTo(READ);
    }

    @Test
    void misuseIsRefused() throws Exception {
        SharedSegment home = share(4096);
        assertFails(
                () -> CachedSegment.join(nodes.user(), HOME, "data", TOKEN + 1, PATIENCE),
                Syndrome.REMOTE_ABORT);
        assertThatIllegalArgumentException().isThrownBy(() -> share(4096));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> share(100))
                .withMessageContaining("multiple of 64");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> LentSegment.lend(nodes.home(), "a", memory, TOKEN, Duration.ZERO));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> SharedSegment.share(nodes.home(), "b", memory.asReadOnly(), TOKEN));
        CachedSegment cached = join();
        assertThatIllegalArgumentException().isThrownBy(() -> cached.getInt(2));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> cached.acquire(1, 300_001, READ));
        cached.close();
        cached.close();
        assertThatIllegalStateException().isThrownBy(() -> cached.getInt(0));

        CachedSegment orphan = join();
        orphan.putInt(0, 1);
        nodes.user().close();
        assertFails(orphan::close, Syndrome.JETTY_CLOSED);
        nodes.home().close();
        assertFails(() -> home.getInt(0), Syndrome.JETTY_CLOSED);

        try (Nodes driven = Nodes.open(user -> user.callerDriven(true))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () -> CachedSegment.join(driven.user(), HOME, "data", TOKEN, PATIENCE))
                    .withMessageContaining("caller-driven");
        }
    }

    @Test
    void aFileIsGrantedOnlyAfterALeaseOrOnceItsGraceIsEnded(@TempDir Path directory)
            throws Exception {
        MemorySegment file;
        try (var access = new RandomAccessFile(directory.resolve("data").toFile(), "rw")) {
            file = access.getChannel().map(MapMode.READ_WRITE, 0, 192, Arena.ofAuto());
        }
        var timed =
                new SharedSegment(
                        Home.open(
                                nodes.home(),
                                Home.Offer.SHARED,
                                "timed",
                                file.asSlice(0, 64),
                                TOKEN,
                                Terms.of(64, 64, LEASE),
                                homeClock::get));
        SharedSegment hurried =
                SharedSegment.share(
                        nodes.home(), "hurried", file.asSlice(64, 64), TOKEN, 64, LEASE);
        LentSegment.lend(nodes.home(), "data", file.asSlice(128), TOKEN, LEASE).endGrace();

        // A Home's own access waits, and so sees the interrupt, only if it is not granted at once.
        for (SharedSegment early : List.of(timed, hurried)) {
            Thread.currentThread().interrupt();
            assertThatExceptionOfType(InterruptedException.class)
                    .isThrownBy(() -> early.getLong(0));
        }
        homeClock.set(LEASE.toNanos());

        for (OwnedMemory granted : List.of(timed, hurried.endGrace(), borrow(PATIENCE))) {
            assertThat(granted.getAndAddLong(0, 1)).isZero();
        }
    }

    @Test
    void aHomeThatCannotRegisterItsMemoryRefusesNewcomersAndGoesOn() throws Exception {
        LentSegment lent;
        try (Arena arena = Arena.ofShared()) {
            lent = LentSegment.lend(nodes.home(), "data", arena.allocate(64), TOKEN);
        }

        awaitRefusalOfBorrowing();

        assertThat(lent.recall()).isTrue();
    }

    private Home openHome(Home.Offer offer, int rangeBytes) {
        Terms terms = Terms.of(memory.byteSize(), rangeBytes, LEASE);
        return Home.open(nodes.home(), offer, "data", memory, TOKEN, terms, homeClock::get);
    }

    private SharedSegment share(int rangeBytes) {
        return SharedSegment.share(nodes.home(), "data", memory, TOKEN, rangeBytes, LEASE);
    }

    private CachedSegment join() throws Exception {
        return CachedSegment.join(nodes.user(), HOME, "data", TOKEN, PATIENCE);
    }

    private CachedSegment borrow(Duration timeout) throws Exception {
        return CachedSegment.borrow(nodes.user(), HOME, "data", TOKEN, timeout);
    }

    /** On a machine that stalls, an attempt can time out before the Home has answered. */
    private void awaitRefusalOfBorrowing() {
        FabricException refusal;
        do {
            refusal =
                    catchThrowableOfType(
                            FabricException.class, () -> borrow(Duration.ofMillis(50)));
        } while (refusal.syndrome() != Syndrome.MEMORY_UNAVAILABLE);
        assertThat(refusal).hasMessageContaining("Home 0x000101");
    }

    private static void assertStates(List<OwnedMemory> all, Ownership... expected) {
        assertThat(all).map(node -> node.ownership(0)).containsExactly(expected);
    }

    private static void assertFails(ThrowingCallable call, Syndrome cause) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        FabricException.class,
                        failure -> assertThat(failure.syndrome()).isEqualTo(cause));
    }
}
