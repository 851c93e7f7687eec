package io.ubswitch.examples;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.channel.ChannelBuilder;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.endpoint.channel.ReceiveMapping;
import io.ubswitch.endpoint.channel.TransmitMapping;
import io.ubswitch.testkit.TestFabric;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * A lock for a cluster, on one page of a totally ordered Memory Channel. Each member has a seat,
 * and bids by putting its CNA there. Once the local copy of its bid is back, it has seen every bid
 * that came before, and every later bidder will see this one. Where two meet, the higher seat gives
 * way. The bid of a member that has died counts for nothing.
 */
public final class ClusterLock {
    private static final int SEATS = MemoryChannel.MAX_MEMBERS;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final MemoryChannel channel;
    private final ReceiveMapping bids;
    private final TransmitMapping ownBid;
    private final int cna;
    private final int seat;
    private long bidsMade;

    /** No two members may have the same seat. */
    ClusterLock(MemoryChannel channel, int page, int cna, int seat)
            throws IOException, InterruptedException {
        this.channel = channel;
        this.cna = cna;
        this.seat = seat;
        bids = channel.receive(page, 1);
        ownBid = channel.transmitWithLocalCopy(page, 1);
        bid(0); // An earlier life of this member may have died with a bid.
    }

    public static void main(String[] args) throws Exception {
        try (var fabric = TestFabric.start();
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Callable<ReceiveMapping>> workers = new ArrayList<>();
            for (int seat = 0; seat < 3; seat++) {
                Context context = fabric.endpoint();
                ChannelBuilder builder = MemoryChannel.builder(context, "locks").totalOrder(true);
                MemoryChannel channel = seat == 0 ? builder.create() : builder.join(1, PATIENCE);
                var lock = new ClusterLock(channel, 0, context.cna(), seat);
                workers.add(() -> count(channel, lock));
            }
            for (Future<ReceiveMapping> counter : threads.invokeAll(workers)) {
                IO.println("the counter is " + counter.get().getLong(0));
            }
        }
    }

    /** A read and a put: without the lock, members would overwrite each other's additions. */
    private static ReceiveMapping count(MemoryChannel channel, ClusterLock lock)
            throws IOException, InterruptedException {
        ReceiveMapping counter = channel.receive(1, 1);
        TransmitMapping update = channel.transmitWithLocalCopy(1, 1);
        for (int turn = 0; turn < 20; turn++) {
            lock.lock();
            try {
                update.putLong(0, counter.getLong(0) + 1);
            } finally {
                lock.unlock();
            }
        }
        if (!channel.awaitAllReceived(PATIENCE).orElseThrow().isComplete()) {
            throw new IOException("a member has died");
        }
        return counter;
    }

    /** Whoever gives up waiting withdraws its bid, which would keep all others out. */
    void lock() throws IOException, InterruptedException {
        try {
            contend();
        } catch (IOException | InterruptedException failure) {
            putBid(0);
            throw failure;
        }
    }

    private void contend() throws IOException, InterruptedException {
        while (true) {
            await(() -> !hasBid(0, seat));
            bid(cna);
            if (!hasBid(0, seat)) {
                break;
            }
            bid(0);
        }
        await(() -> !hasBid(seat + 1, SEATS));
    }

    /** The next holder sees all that this one has put, since that is earlier in the order. */
    void unlock() throws IOException, InterruptedException {
        bid(0);
    }

    private void bid(int value) throws IOException, InterruptedException {
        long word = putBid(value);
        await(() -> bids.getLong(offsetOf(seat)) == word);
    }

    /** The high half counts the bids, so that the copy of a withdrawn one is not taken for this. */
    private long putBid(int value) throws IOException, InterruptedException {
        long word = (++bidsMade << Integer.SIZE) | value;
        ownBid.putLong(offsetOf(seat), word);
        return word;
    }

    private boolean hasBid(int firstSeat, int endSeat) {
        return IntStream.range(firstSeat, endSeat)
                .map(other -> bids.getInt(offsetOf(other)))
                .anyMatch(bidder -> channel.members().contains(bidder));
    }

    private void await(BooleanSupplier condition) throws IOException, InterruptedException {
        if (!channel.await(condition, PATIENCE)) {
            throw new IOException("the lock has not moved for a minute");
        }
    }

    private static long offsetOf(int seat) {
        return (long) seat * Long.BYTES;
    }
}
