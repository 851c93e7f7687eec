package io.ubswitch.testkit.loadstore;

import static io.ubswitch.testkit.loadstore.Scene.PATIENCE;
import static io.ubswitch.testkit.loadstore.Scene.TOKEN;
import static io.ubswitch.testkit.loadstore.Scene.allocate;
import static io.ubswitch.testkit.loadstore.Scene.importInto;
import static io.ubswitch.testkit.loadstore.Scene.until;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Counter;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.loadstore.CachedSegment;
import io.ubswitch.endpoint.loadstore.LentSegment;
import io.ubswitch.endpoint.loadstore.MappedSegment;
import io.ubswitch.status.Syndrome;
import io.ubswitch.testkit.TestFabric;
import io.ubswitch.testkit.loadstore.Scene.Task;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each hazard of section 8.2.7, built between two nodes with one port and one lane each. */
@Timeout(120)
class DeadlockTest {
    private static final int PAGE = 4096;
    private static final int MESSAGES = 16;

    private final TestFabric fabric = TestFabric.start();
    private final Context a = fabric.endpoint();
    private final Context b = fabric.endpoint();

    @AfterEach
    void close() {
        fabric.close();
    }

    @Test
    void twoNodesThatBorrowFromEachOtherWriteBackTogether() throws Exception {
        int bytes = 4 << 20; // More than a window, and more than a link's credits.
        MemorySegment data = allocate(bytes).fill((byte) 7);
        List<MemorySegment> lent = List.of(allocate(bytes), allocate(bytes));
        List<CachedSegment> borrowed =
                List.of(borrow(b, a, lent.get(0)), borrow(a, b, lent.get(1)));
        for (CachedSegment memory : borrowed) {
            memory.put(0, data);
        }
        // Ahead of the Writebacks, each side has an access that cannot end before they do.
        List<Segment> absent = List.of(absentSegment(a), absentSegment(b));
        List<Task<Long>> stuck =
                List.of(startStuckLoad(b, absent.get(0)), startStuckLoad(a, absent.get(1)));

        List.of(a, b).forEach(node -> fabric.cable(node).delay(Duration.ofMinutes(1)));
        List<Task<Void>> flushes = new ArrayList<>();
        for (CachedSegment memory : borrowed) {
            flushes.add(Task.start(() -> flush(memory)));
            until(() -> flushes.getLast().thread().getState() == Thread.State.WAITING);
        }
        List.of(a, b).forEach(node -> fabric.cable(node).delay(Duration.ZERO));

        for (int side = 0; side < 2; side++) {
            flushes.get(side).get();
            assertThat(lent.get(side).mismatch(data)).isEqualTo(-1);
        }
        for (int side = 0; side < 2; side++) {
            assertThat(stuck.get(side).result()).isNotDone();
            absent.get(side).setResident(true);
            assertThat(stuck.get(side).get()).isZero();
        }
    }

    @Test
    void aPageTableInBorrowedMemoryIsReadAndWrittenBackThroughTheBusyPort() throws Exception {
        int pages = 8;
        int entryBytes = 64 * 1024; // Each entry is a miss of its own.
        MemorySegment tableAtA = allocate((long) pages * entryBytes);
        for (long page = 0; page < pages; page++) {
            tableAtA.set(JAVA_LONG, page * entryBytes, 100 + page);
        }
        CachedSegment table = borrow(b, a, tableAtA);
        Segment paged =
                pagedSegment(
                        b,
                        pages,
                        page -> {
                            long entry = table.getLong(page * entryBytes);
                            table.putLong(page * entryBytes + 8, 1); // The accessed bit.
                            table.flush();
                            return entry;
                        });
        var isDone = new AtomicBoolean();
        List<Task<Void>> floods = List.of(startFlood(a, b, isDone), startFlood(b, a, isDone));

        MappedSegment mapped = MappedSegment.mapOverChannel(a, importInto(a, paged));
        for (long page = 0; page < pages; page++) {
            assertThat(mapped.getLong(page * PAGE)).isEqualTo(100 + page);
            assertThat(tableAtA.get(JAVA_LONG, page * entryBytes + 8)).isEqualTo(1);
        }
        isDone.set(true);
        for (Task<Void> flood : floods) {
            flood.get();
        }
    }

    @Test
    void pageFaultTrafficPassesTheAccessThatFaultedOnTheSameMapping() throws Exception {
        // Page n of each node is made from page n - 1 of the other, so the faults nest.
        int pages = 6;
        var fromA = new AtomicReference<MappedSegment>();
        var fromB = new AtomicReference<MappedSegment>();
        Segment atA = pagedSegment(a, pages, page -> successorOf(fromA.get(), page));
        Segment atB = pagedSegment(b, pages, page -> successorOf(fromB.get(), page));
        fromA.set(MappedSegment.map(a, importInto(a, atB)));
        fromB.set(MappedSegment.map(b, importInto(b, atA)));

        assertThat(fromA.get().getLong((pages - 1L) * PAGE)).isEqualTo(pages);
        assertThat(fromA.get().channelRequests()).as("nested accesses from A").isGreaterThan(1);
    }

    @Test
    void twoNodesWithEmptyReceiveQueuesSendToEachOther() throws Exception {
        List<Sender> senders = sendToEachOther(Integer.MAX_VALUE);
        until(() -> a.count(Counter.RNR_RETRIES) > 0 && b.count(Counter.RNR_RETRIES) > 0);

        // The transport is not stalled meanwhile.
        Segment word = b.register(allocate(8), TOKEN, Access.values());
        MappedSegment.mapOverChannel(a, importInto(a, word)).putLong(0, 5);
        assertThat(word.memory().get(JAVA_LONG, 0)).isEqualTo(5);

        for (Sender sender : senders) {
            for (long id = 0; id < MESSAGES; id++) {
                sender.jetty.postReceive(id, sender.buffer, PAGE, PAGE);
            }
        }
        for (Sender sender : senders) {
            assertThat(sender.results(2 * MESSAGES)).containsOnly(Syndrome.NONE);
        }
    }

    @Test
    void ifNeitherEverReceivesBothAreTold() throws Exception {
        for (Sender sender : sendToEachOther(1)) {
            assertThat(sender.results(MESSAGES)).containsOnly(Syndrome.RECEIVER_NOT_READY);
        }
    }

    private record Sender(Jetty jetty, Jfc completions, Segment buffer) {
        List<Syndrome> results(int count) throws InterruptedException {
            List<Syndrome> results = new ArrayList<>();
            var completion = new Completion();
            while (results.size() < count) {
                assertThat(completions.await(completion, PATIENCE)).isTrue();
                results.add(completion.syndrome());
            }
            return results;
        }
    }

    private interface PageSource {
        long firstWordOf(long page) throws IOException, InterruptedException;
    }

    /** Fills both send queues, with no receive posted on either side. */
    private List<Sender> sendToEachOther(int retryLimit) {
        List<Sender> senders = new ArrayList<>();
        for (Context node : List.of(a, b)) {
            Jfc completions = node.createJfc();
            Jetty jetty =
                    node.jetty(completions)
                            .wellKnownId(32)
                            .sendDepth(MESSAGES)
                            .retryLimit(retryLimit)
                            .create();
            senders.add(new Sender(jetty, completions, node.register(allocate(2 * PAGE))));
        }
        for (long id = 0; id < MESSAGES; id++) {
            for (int side = 0; side < 2; side++) {
                RemoteJetty other = RemoteJetty.wellKnown((side == 0 ? b : a).cna(), 32, 0);
                senders.get(side).jetty.postSend(id, senders.get(side).buffer, 0, PAGE, other);
            }
        }
        return senders;
    }

    private static long successorOf(MappedSegment other, long page)
            throws IOException, InterruptedException {
        return page == 0 ? 1 : other.getLong((page - 1) * PAGE) + 1;
    }

    private static Segment pagedSegment(Context node, int pages, PageSource source) {
        return node.segment(allocate((long) pages * PAGE))
                .token(TOKEN)
                .access(Access.values())
                .onFirstUse(
                        (page, offset) -> {
                            try {
                                page.set(JAVA_LONG, 0, source.firstWordOf(offset / PAGE));
                            } catch (InterruptedException interrupt) {
                                throw new IOException(interrupt);
                            }
                        })
                .register();
    }

    private static CachedSegment borrow(Context borrower, Context lender, MemorySegment memory)
            throws Exception {
        LentSegment.lend(lender, "spare", memory, TOKEN, Duration.ofHours(1));
        return CachedSegment.borrow(borrower, lender.cna(), "spare", TOKEN, PATIENCE);
    }

    private static Void flush(CachedSegment memory) throws Exception {
        memory.flush();
        return null;
    }

    private static Segment absentSegment(Context node) {
        Segment segment = node.register(allocate(PAGE), TOKEN, Access.values());
        segment.setResident(false);
        return segment;
    }

    private static Task<Long> startStuckLoad(Context user, Segment absent) throws Exception {
        MappedSegment mapped = MappedSegment.mapOverChannel(user, importInto(user, absent));
        Task<Long> load = Task.start(() -> mapped.getLong(0));
        until(() -> user.count(Counter.RNR_RETRIES) > 0);
        return load;
    }

    /** Returns once the stores are flowing. */
    private static Task<Void> startFlood(Context from, Context to, AtomicBoolean isDone)
            throws Exception {
        MemorySegment data = allocate(1 << 20).fill((byte) 1);
        Segment sink = to.register(allocate(data.byteSize()), TOKEN, Access.values());
        MappedSegment mapped = MappedSegment.mapOverChannel(from, importInto(from, sink));
        Callable<Void> flood =
                () -> {
                    while (!isDone.get()) {
                        mapped.put(0, data);
                    }
                    return null;
                };
        Task<Void> task = Task.start(flood);
        until(() -> sink.memory().get(JAVA_BYTE, 0) == 1);
        return task;
    }
}
