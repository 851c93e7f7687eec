package io.ubswitch.endpoint.loadstore;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.loadstore.Holder.Phase;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The site of a holder that caches another node's memory. Any failed request ends its session. */
final class Guest extends Site {
    private static final SecureRandom SESSIONS = new SecureRandom();
    private static final long NOT_YET = Long.MAX_VALUE;

    private final RemoteJetty home;
    private final Holder holder =
            new Holder(SESSIONS.nextLong(Arbiter.HOME + 1, Long.MAX_VALUE), new HolderPort());
    private @Nullable Transfers transfers;
    private long stopAtNs = NOT_YET;

    private Guest(Context context, RemoteJetty home, int token, LongSupplier clock) {
        super(context, token, clock);
        this.home = home;
    }

    static Guest join(
            Context context,
            int homeCna,
            String jettyName,
            int token,
            Duration timeout,
            LongSupplier clock)
            throws FabricException, InterruptedException {
        long startNs = System.nanoTime();
        RemoteJetty home = requireAgent(context).importJetty(homeCna, jettyName, token, timeout);
        var guest = new Guest(context, home, token, clock);
        guest.start();
        guest.awaitWelcome(startNs, TimeUnit.NANOSECONDS.convert(timeout));
        return guest;
    }

    /** Writes back and tells the Home, unless the session has ended already. */
    synchronized void leave() {
        if (holder.phase() != Phase.ENDED || holder.cause() == Syndrome.MEMORY_RECALLED) {
            holder.leave(Syndrome.JETTY_CLOSED);
            awaitUninterruptibly(
                    () ->
                            holder.phase() == Phase.ENDED
                                    && (mailbox.isIdle()
                                            || holder.cause() == Syndrome.LEASE_EXPIRED));
        }
    }

    @Override
    Holder holder() {
        return holder;
    }

    @Override
    MemorySegment memory() {
        return transfers().cache();
    }

    @Override
    int homeCna() {
        return home.cna();
    }

    @Override
    long onTime(long nowNs) {
        holder.onTime(nowNs);
        if (holder.phase() != Phase.ENDED) {
            return holder.nextDeadlineNs();
        }
        // The LEAVE is worth sending for as long as the Home might be waiting for the lease.
        long leaseNs =
                transfers == null
                        ? Terms.USUAL_LEASE.toNanos()
                        : holder.admission().terms().leaseNs();
        stopAtNs = Math.min(stopAtNs, nowNs + leaseNs);
        if (mailbox.isIdle() || nowNs >= stopAtNs) {
            stop();
        }
        return stopAtNs;
    }

    @Override
    void onCompletion(Completion completion, long nowNs) {
        if (!completion.isSuccess() && completion.opcode() != Opcode.RECEIVE) {
            holder.end(completion.syndrome());
        }
        if (transfers != null && transfers.owns(completion)) {
            if (completion.isSuccess()
                    && holder.phase() != Phase.ENDED
                    && transfers.take(completion)) {
                holder.onTransferred((int) completion.id(), nowNs);
            }
            return;
        }
        Message message = mailbox.take(completion);
        if (message != null && completion.sender(0).isSameAs(home)) {
            holder.onMessage(message, nowNs);
            if (transfers == null && holder.phase() == Phase.ACTIVE) {
                transfers = new Transfers(context, completions, home, holder.admission());
            }
        }
    }

    @Override
    void onStop() {
        if (transfers != null) {
            transfers.close();
        }
    }

    private synchronized void awaitWelcome(long startNs, long timeoutNs)
            throws FabricException, InterruptedException {
        try {
            while (holder.phase() == Phase.JOINING && System.nanoTime() - startNs < timeoutNs) {
                TimeUnit.NANOSECONDS.timedWait(this, timeoutNs - (System.nanoTime() - startNs));
            }
        } catch (InterruptedException interrupt) {
            holder.leave(Syndrome.JETTY_CLOSED);
            throw interrupt;
        }
        if (transfers == null) {
            holder.end(holder.cause());
            throw failure("cannot use");
        }
    }

    private Transfers transfers() {
        return requireNonNull(transfers);
    }

    private final class HolderPort implements Holder.Port {
        @Override
        public void send(Message message) {
            mailbox.send(message, home);
        }

        @Override
        public void fetch(int range) {
            transfers().fetch(range);
        }

        @Override
        public void writeBack(int range, BitSet lines) {
            transfers().writeBack(range, lines);
        }
    }
}
