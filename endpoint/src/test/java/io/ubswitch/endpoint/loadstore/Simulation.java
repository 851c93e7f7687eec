package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.loadstore.Holder.Phase;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The product's arbiter and holders in seeded, simulated time. Messages are lost, repeated and
 * reordered; nodes are cut off, paused and restarted, as is the Home, and their clocks drift. The
 * rules of ownership are checked after every event.
 */
final class Simulation implements Arbiter.Port {
    /** An assumption of the protocol that the simulated world breaks, to try the checker. */
    enum Flaw {
        NONE,
        SLOW_CLOCKS,
        NO_FENCE,
        NO_GRACE,
        WRITEBACKS_ACKNOWLEDGED_EARLY,
        RECALLS_ANSWERED_BY_THE_NETWORK
    }

    private static final long MS = 1_000_000;
    private static final long LEASE_NS = 40 * MS;
    private static final long FAULTS_END_NS = 20 * LEASE_NS;
    private static final long WORK_ENDS_NS = FAULTS_END_NS + 5 * LEASE_NS;
    private static final long END_NS = WORK_ENDS_NS + LEASE_NS;
    private static final int RANGES = 3;
    private static final int LINES_PER_RANGE = 2;
    private static final int LINES = RANGES * LINES_PER_RANGE;
    private static final int GUESTS = 3;

    private record Event(long atNs, long order, Runnable action) {}

    /** A claim, and for a cession what its node had stored in the line by then. */
    private record Pending(Claim claim, int line, long stored) {}

    int accesses;
    final Set<Long> broken = new HashSet<>();
    int fencedWritebacks;

    private final SplittableRandom random;
    private final Flaw flaw;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(
                    Comparator.comparingLong(Event::atNs).thenComparingLong(Event::order));
    private final long[] memory = new long[LINES];
    private final Ledger ledger = new Ledger(LINES);
    private final Map<Long, Node> bySession = new HashMap<>();
    private final Map<Long, Integer> tokenIds = new HashMap<>();
    private final Node[] nodes = new Node[1 + GUESTS];
    private long nowNs;
    private long eventCount;
    private Arbiter arbiter = newArbiter();
    private int lastTokenId;

    Simulation(long seed, Flaw flaw) {
        random = new SplittableRandom(seed);
        this.flaw = flaw;
    }

    void run() {
        for (int place = 0; place < nodes.length; place++) {
            nodes[place] = new Node(place);
        }
        at(0, this::tick);
        at(0, this::injectFault);
        while (nowNs < END_NS) {
            Event event = events.remove();
            nowNs = event.atNs;
            event.action.run();
            checkOwnership();
            for (int line = 0; line < LINES; line++) {
                ledger.checkKept(line, memory[line]);
            }
        }
        for (Node node : nodes) {
            if (!node.pending.isEmpty() || node.lastAccessNs < FAULTS_END_NS) {
                throw new AssertionError(
                        "no progress after the faults, in session " + node.session);
            }
        }
    }

    @Override
    public Admission admit(long session) {
        tokenIds.put(session, ++lastTokenId);
        return new Admission(
                terms(session == Arbiter.HOME ? Long.MAX_VALUE / 2 : LEASE_NS), lastTokenId, 0, 0);
    }

    @Override
    public void fence(long session, boolean hasWrittenAllBack) {
        if (!hasWrittenAllBack) {
            broken.add(session);
        }
        if (flaw != Flaw.NO_FENCE) {
            tokenIds.remove(session);
        }
    }

    @Override
    public void send(Message message) {
        Node node = bySession.get(message.session());
        if (flaw == Flaw.RECALLS_ANSWERED_BY_THE_NETWORK && message.verb() == Message.Verb.RECALL) {
            node.send(Message.unnumbered(Message.Verb.LEAVE, node.session, 0));
        }
        node.fromHome.carry(() -> node.run(() -> node.holder.onMessage(message, node.clockNs())));
    }

    private static Terms terms(long leaseNs) {
        return new Terms(
                (long) LINES * Terms.LINE_BYTES, LINES_PER_RANGE * Terms.LINE_BYTES, leaseNs);
    }

    private Arbiter newArbiter() {
        return new Arbiter(terms(LEASE_NS), 100, this);
    }

    /** The memory lasts, as a file does. */
    private void restartHome() {
        tokenIds.remove(Arbiter.HOME);
        broken.addAll(tokenIds.keySet());
        tokenIds.clear();
        arbiter = newArbiter();
        if (flaw != Flaw.NO_GRACE) {
            arbiter.beginGrace(nowNs);
        }
        nodes[0].isDead = true;
        nodes[0] = new Node(0);
    }

    private void at(long timeNs, Runnable action) {
        events.add(new Event(timeNs, eventCount++, action));
    }

    private boolean strikes(int oneIn) {
        return nowNs < FAULTS_END_NS && random.nextInt(oneIn) == 0;
    }

    private void tick() {
        if (nowNs >= arbiter.nextDeadlineNs()) {
            arbiter.onTime(nowNs);
        }
        int place = random.nextInt(nodes.length);
        if (nodes[place].holder.phase() == Phase.ENDED) {
            nodes[place] = new Node(place);
        }
        if (nowNs >= nodes[place].pausedUntilNs) {
            nodes[place].work();
        }
        at(nowNs + random.nextLong(MS / 5), this::tick);
    }

    private void injectFault() {
        int place = 1 + random.nextInt(GUESTS);
        Node node = nodes[place];
        long untilNs = nowNs + random.nextLong(2 * LEASE_NS);
        switch (random.nextInt(8)) {
            case 0 -> node.toHome.cutUntilNs = untilNs;
            case 1 -> node.fromHome.cutUntilNs = untilNs;
            case 2, 3 -> {
                node.toHome.cutUntilNs = untilNs;
                node.fromHome.cutUntilNs = untilNs;
            }
            case 4 -> node.pausedUntilNs = untilNs;
            case 5 -> node.run(() -> node.holder.leave(Syndrome.JETTY_CLOSED));
            case 6 -> restartHome();
            default -> {
                node.isDead = true;
                nodes[place] = new Node(place);
            }
        }
        if (nowNs < FAULTS_END_NS - 2 * LEASE_NS) {
            at(nowNs + random.nextLong(2 * LEASE_NS), this::injectFault);
        }
    }

    private void checkOwnership() {
        for (int range = 0; range < RANGES; range++) {
            int writers = 0;
            int holders = 0;
            for (Node node : nodes) {
                Ownership believed =
                        node.holder.phase() == Phase.JOINING || node.holder.phase() == Phase.ENDED
                                ? Ownership.INVALID
                                : node.holder.ownership(range, node.clockNs());
                writers += believed == Ownership.WRITE ? 1 : 0;
                holders += believed == Ownership.INVALID ? 0 : 1;
            }
            if (writers > 0 && holders > 1) {
                throw new AssertionError(
                        "Write is not alone: range %d has %d writers among %d holders at %d ns"
                                .formatted(range, writers, holders, nowNs));
            }
        }
    }

    /** One direction between a node and the Home. What a cut holds up arrives after it. */
    private final class Path {
        private final boolean isLocal;
        private long cutUntilNs;
        private long lastArrivalNs;

        Path(boolean isLocal) {
            this.isLocal = isLocal;
        }

        long arrivalNs() {
            return isLocal ? nowNs : Math.max(nowNs, cutUntilNs) + random.nextLong(MS / 2);
        }

        void carry(Runnable delivery) {
            if (!isLocal && strikes(1000)) {
                return;
            }
            lastArrivalNs = Math.max(lastArrivalNs, arrivalNs());
            boolean isOvertaken = !isLocal && strikes(1000);
            at(lastArrivalNs + (isOvertaken ? random.nextLong(LEASE_NS) : 0), delivery);
            if (!isLocal && strikes(50)) {
                at(lastArrivalNs + random.nextLong(2 * LEASE_NS), delivery);
            }
        }
    }

    /** One session of one node, with a few threads that use it at random. Place 0 is the Home. */
    private final class Node implements Holder.Port {
        final long session;
        final Holder holder;
        final Path toHome;
        final Path fromHome;
        final List<Pending> pending = new ArrayList<>();
        long pausedUntilNs;
        long lastAccessNs;
        boolean isDead;

        private final long[] cache;
        private final long[] stored = new long[LINES];
        private final double clockRate;
        private final long bornNs = nowNs;
        private final Arbiter home = arbiter;

        Node(int place) {
            boolean isHome = place == 0;
            session = isHome ? Arbiter.HOME : bySession.size();
            holder = new Holder(session, this);
            toHome = new Path(isHome);
            fromHome = new Path(isHome);
            cache = isHome ? memory : new long[LINES];
            clockRate = flaw == Flaw.SLOW_CLOCKS ? 0.5 : random.nextDouble(0.9, 1.1);
            bySession.put(session, this);
        }

        long clockNs() {
            return (long) (nowNs * clockRate);
        }

        /** Runs a step in this node, in turn, once it is not paused. */
        void run(Runnable step) {
            if (nowNs < pausedUntilNs) {
                at(pausedUntilNs, () -> run(step));
            } else if (!isDead) {
                step.run();
            }
        }

        void work() {
            if (clockNs() >= holder.nextDeadlineNs()) {
                holder.onTime(clockNs());
            }
            if (holder.phase() == Phase.JOINING && nowNs > bornNs + LEASE_NS) {
                holder.end(Syndrome.RESPONSE_TIMEOUT); // The timeout that a user gives for joining.
            }
            if (holder.phase() != Phase.ACTIVE) {
                return;
            }
            for (Pending each : List.copyOf(pending)) {
                boolean isInterrupted = each.claim.kind == Claim.Kind.ACCESS && strikes(200);
                if (each.claim.isMet || isInterrupted) {
                    pending.remove(each);
                    finish(each);
                }
            }
            if (pending.size() < 3 && nowNs < WORK_ENDS_NS) {
                begin(
                        random.nextInt(LINES),
                        random.nextBoolean() ? Ownership.READ : Ownership.WRITE);
            }
        }

        @Override
        public void send(Message message) {
            if (message.verb() == Message.Verb.LEAVE && holder.isClean()) {
                for (int line = 0; line < LINES; line++) {
                    ledger.acknowledge(line, stored[line]);
                }
            }
            toHome.carry(
                    () -> {
                        if (home.equals(
                                arbiter)) { // A Jetty takes nothing meant for an earlier life.
                            arbiter.onMessage(message, nowNs);
                        }
                    });
        }

        @Override
        public void fetch(int range) {
            int first = range * LINES_PER_RANGE;
            var transfer = new Transfer(range, LINES_PER_RANGE);
            for (int line = first; line < first + LINES_PER_RANGE; line++) {
                int fetched = line;
                at(toHome.arrivalNs(), () -> transfer.read(fetched));
            }
        }

        @Override
        public void writeBack(int range, BitSet lines) {
            var transfer = new Transfer(range, lines.cardinality());
            lines.stream().forEach(line -> transfer.write(range * LINES_PER_RANGE + line));
        }

        private void begin(int line, Ownership needed) {
            int range = line / LINES_PER_RANGE;
            int choice = random.nextInt(10);
            if (choice == 0) {
                holder.prefetch(range, needed);
            } else if (choice == 1) {
                Ownership kept = Ownership.values()[random.nextInt(3)];
                pending.add(new Pending(holder.cede(range, kept), line, stored[line]));
            } else if (holder.permits(range, needed, clockNs())) {
                access(line, needed);
            } else {
                pending.add(new Pending(holder.claim(range, needed), line, 0));
            }
        }

        private void finish(Pending done) {
            if (done.claim.kind == Claim.Kind.CESSION) {
                ledger.acknowledge(done.line, done.stored);
                return;
            }
            if (done.claim.isMet) {
                access(done.line, done.claim.ownership);
            }
            holder.drop(done.claim);
        }

        private void access(int line, Ownership needed) {
            accesses++;
            lastAccessNs = nowNs;
            ledger.checkLoad(line, cache[line]);
            if (cache[line] != stored[line]) {
                ledger.acknowledge(line, cache[line]); // Another node's store has been seen.
            }
            if (needed == Ownership.WRITE) {
                stored[line] = ledger.store(line, this::hasLostItsLease);
                cache[line] = stored[line];
                int within = line % LINES_PER_RANGE;
                holder.onStored(line / LINES_PER_RANGE, within, within + 1);
            }
        }

        private boolean isAdmitted() {
            return tokenIds.getOrDefault(session, 0) == holder.admission().tokenId();
        }

        private boolean hasLostItsLease() {
            return broken.contains(session);
        }

        /** The Reads or Writebacks of one range, which travel apart from each other. */
        private final class Transfer {
            private final int range;
            private int unfinished;

            Transfer(int range, int requests) {
                this.range = range;
                unfinished = requests;
            }

            void read(int line) {
                long value = memory[line];
                answer(isAdmitted(), () -> cache[line] = value);
            }

            void write(int line) {
                long value = cache[line];
                boolean isEarly = flaw == Flaw.WRITEBACKS_ACKNOWLEDGED_EARLY;
                if (isEarly) {
                    answer(true, () -> {});
                }
                at(
                        toHome.arrivalNs(),
                        () -> {
                            boolean isAdmitted = isAdmitted();
                            if (isAdmitted) {
                                memory[line] = value;
                            } else {
                                fencedWritebacks++;
                            }
                            if (!isEarly) {
                                answer(isAdmitted, () -> {});
                            }
                        });
            }

            private void answer(boolean isSuccess, Runnable effect) {
                at(fromHome.arrivalNs(), () -> run(() -> complete(isSuccess, effect)));
            }

            private void complete(boolean isSuccess, Runnable effect) {
                if (!isSuccess) {
                    holder.end(Syndrome.REMOTE_ABORT);
                    return;
                }
                effect.run();
                if (--unfinished == 0) {
                    holder.onTransferred(range, clockNs());
                }
            }
        }
    }
}
