package io.ubswitch.endpoint.loadstore;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.Segment;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The site whose memory it is. Its own accesses go through a holder like any other, whose copy is
 * the memory itself and whose messages never leave this object.
 */
final class Home extends Site {
    /** The two ways to offer memory. Each has names of its own. */
    enum Offer {
        SHARED("shared/", 4096),
        LENT("lent/", 1);

        private final String prefix;
        private final int maxHolders;

        Offer(String prefix, int maxHolders) {
            this.prefix = prefix;
            this.maxHolders = maxHolders;
        }

        String jettyName(String name) {
            return prefix.concat(name);
        }
    }

    private static final SecureRandom TOKENS = new SecureRandom();
    private static final long ENDLESS_LEASE_NS = Long.MAX_VALUE / 2;

    /** Where a holder is, and its registration of the memory. */
    private record Seat(RemoteJetty jetty, Segment window) {}

    private final MemorySegment memory;
    private final Terms terms;
    private final int token;
    private final Arbiter arbiter;
    private final Holder holder = new Holder(Arbiter.HOME, new OwnPort());
    private final Map<Long, Seat> seats = new HashMap<>();
    private final ArrayDeque<Runnable> localSteps = new ArrayDeque<>();

    /** Whose message the arbiter is handling. */
    private @Nullable RemoteJetty sender;

    private boolean hasLatestWrittenAllBack = true;
    private boolean isClosing;

    private Home(
            Context context,
            MemorySegment memory,
            int token,
            Terms terms,
            int maxHolders,
            LongSupplier clock) {
        super(context, token, clock);
        this.memory = memory;
        this.terms = terms;
        this.token = token;
        arbiter = new Arbiter(terms, maxHolders, new ArbiterPort());
    }

    static Home open(
            Context context,
            Offer offer,
            String name,
            MemorySegment memory,
            int token,
            Terms terms,
            LongSupplier clock) {
        String jettyName = offer.jettyName(name);
        // Memory that no holder could be given is refused now.
        newWindow(context, memory, TOKENS.nextInt()).close();
        var home = new Home(context, memory, token, terms, offer.maxHolders, clock);
        synchronized (home) {
            try {
                home.mailbox.publish(jettyName);
            } catch (IllegalArgumentException refusal) {
                home.stop();
                throw refusal;
            }
            if (memory.isMapped()) { // A file outlasts its Home, so this may be a restart.
                home.arbiter.beginGrace(home.nowNs());
            }
            home.holder.onTime(home.nowNs());
            home.settle();
        }
        home.start();
        return home;
    }

    synchronized int holders() {
        return seats.size();
    }

    synchronized void endGrace() {
        requireRunning();
        arbiter.endGrace();
        settle();
    }

    synchronized void offer() {
        requireRunning();
        arbiter.offer();
    }

    /** Returns whether the last holder to go had written everything back. */
    synchronized boolean recall() throws InterruptedException {
        requireRunning();
        arbiter.dismissAll(nowNs());
        var recalled = Map.copyOf(seats).keySet();
        await(() -> recalled.stream().noneMatch(seats::containsKey));
        return hasLatestWrittenAllBack;
    }

    synchronized void close() {
        if (!isStopped()) {
            arbiter.dismissAll(nowNs());
            isClosing = true;
            awaitUninterruptibly(seats::isEmpty);
            stop();
        }
    }

    @Override
    Holder holder() {
        return holder;
    }

    @Override
    MemorySegment memory() {
        return memory;
    }

    @Override
    int homeCna() {
        return context.cna();
    }

    @Override
    long onTime(long nowNs) {
        arbiter.onTime(nowNs);
        return arbiter.nextDeadlineNs();
    }

    @Override
    void onCompletion(Completion completion, long nowNs) {
        Message message = mailbox.take(completion);
        if (message != null && message.session() != Arbiter.HOME) {
            sender = completion.sender(token);
            Seat seat = seats.get(message.session());
            if (seat == null || seat.jetty.isSameAs(sender)) {
                arbiter.onMessage(message, nowNs);
            }
        }
    }

    @Override
    void onStop() {
        hasLatestWrittenAllBack &= seats.isEmpty();
        seats.values().forEach(seat -> seat.window.close());
        seats.clear();
    }

    @Override
    synchronized void settle() {
        while (!localSteps.isEmpty() && !isStopped()) {
            localSteps.remove().run();
        }
        super.settle();
    }

    private void requireRunning() {
        if (isClosing || isStopped()) {
            throw new IllegalStateException("the memory or its context is closed");
        }
    }

    private static Segment newWindow(Context context, MemorySegment memory, int token) {
        return context.register(memory, token, Access.READ, Access.WRITE);
    }

    private final class ArbiterPort implements Arbiter.Port {
        @Override
        public @Nullable Admission admit(long session) {
            if (session == Arbiter.HOME) {
                return new Admission(
                        new Terms(terms.length(), terms.rangeBytes(), ENDLESS_LEASE_NS), 0, 0, 0);
            }
            int ownToken = TOKENS.nextInt();
            Segment window;
            try {
                window = newWindow(context, memory, ownToken);
            } catch (IllegalArgumentException | IllegalStateException _) {
                return null; // The arena is closed, or the context has no TokenID left.
            }
            seats.put(session, new Seat(requireNonNull(sender), window));
            return new Admission(terms, window.tokenId(), window.address(), ownToken);
        }

        @Override
        public void fence(long session, boolean hasWrittenAllBack) {
            Seat seat = seats.remove(session);
            if (seat != null) {
                seat.window.close();
                hasLatestWrittenAllBack = hasWrittenAllBack;
            }
        }

        @Override
        public void send(Message message) {
            if (message.session() == Arbiter.HOME) {
                localSteps.add(() -> holder.onMessage(message, nowNs()));
            } else {
                Seat seat = seats.get(message.session());
                mailbox.send(message, seat == null ? requireNonNull(sender) : seat.jetty);
            }
        }
    }

    private final class OwnPort implements Holder.Port {
        @Override
        public void send(Message message) {
            localSteps.add(() -> arbiter.onMessage(message, nowNs()));
        }

        @Override
        public void fetch(int range) {
            localSteps.add(() -> holder.onTransferred(range, nowNs()));
        }

        @Override
        public void writeBack(int range, BitSet lines) {
            fetch(range);
        }
    }
}
