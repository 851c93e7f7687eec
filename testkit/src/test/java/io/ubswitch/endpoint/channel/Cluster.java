package io.ubswitch.endpoint.channel;

import io.ubswitch.ports.LazyMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Members' protocols on one thread, where a seed chooses each step. Lines keep order and nothing
 * else: any message may wait for any time, which is also how loss below a line looks. Ticks come at
 * random, so live members are taken for dead too.
 */
final class Cluster {
    private static final int STEPS = 2500;

    final OrderChecker checker = new OrderChecker();
    final List<Host> hosts = new ArrayList<>();

    /** How many sequencers were killed with batches that had no place yet. */
    int interruptedSequencers;

    /** If so, the first sequencer dies, and otherwise all messages arrive within a tick. */
    boolean isGentle;

    private final SplittableRandom random;
    private final Terms terms;
    private final List<Pipe> pipes = new ArrayList<>();

    Cluster(long seed, boolean isTotal, boolean needsMajority) {
        random = new SplittableRandom(seed);
        terms = new Terms(isTotal, needsMajority, 1);
    }

    /** Starts five members, runs with faults and three late joins, and lets it all come to rest. */
    Cluster run() {
        add().node.found();
        for (int count = 1; count < 5; count++) {
            join(hosts.getLast());
            drain();
        }
        for (int step = 0; step < STEPS; step++) {
            step(hosts.get(random.nextInt(hosts.size())));
        }
        hosts.forEach(host -> host.isSlow = false);
        for (int tick = 0; tick < 4 * Node.TICKS_PER_TIMEOUT; tick++) {
            for (Host host : hosts) {
                host.node.writer.await(host.node.outbox.mark());
                host.tick();
            }
            drain();
        }
        return this;
    }

    List<Host> survivors() {
        return hosts.stream().filter(host -> host.isUp() && host.node.rounds.hasJoined()).toList();
    }

    Host add() {
        hosts.add(new Host(hosts.size()));
        return hosts.getLast();
    }

    void join(Host contact) {
        Host host = add();
        host.node.apply(host.connect(contact.self));
    }

    void drain() {
        do {
            hosts.forEach(Host::advance);
        } while (deliverOne());
    }

    private void step(Host host) {
        int dice = random.nextInt(STEPS);
        if (isGentle && (dice < 4 || (dice >= 16 && dice < 36))) {
            if (dice < 4) {
                kill(hosts.getFirst());
            }
        } else if (dice < 2) {
            kill(dice == 0 || survivors().isEmpty() ? host : survivors().getFirst());
        } else if (dice < 3) {
            host.isCut = true;
        } else if (dice < 4) {
            host.node.leave();
            host.hasLeft = true;
        } else if (dice < 10 && hosts.size() < OrderChecker.WRITERS) {
            join(host);
        } else if (dice < 16) {
            host.map(OrderChecker.PAGES + host.mappings++, 1, null);
        } else if (dice < 36) {
            host.isSlow = dice < 20;
        } else if (dice < 86) {
            if (isGentle) {
                drain();
            }
            hosts.forEach(Host::tick);
        } else if (dice < 500) {
            host.put();
            host.advance();
        } else {
            for (int count = random.nextInt(5); count > 0; count--) {
                deliverOne();
            }
            host.advance();
        }
    }

    private void kill(Host host) {
        List<Integer> members = host.node.rounds.memberCnas();
        boolean isSequencer = host.isUp() && members.indexOf(host.self.cna()) == 0;
        if (isSequencer
                && pipes.stream().anyMatch(pipe -> pipe.from == host && pipe.hasOrdered())) {
            interruptedSequencers++;
        }
        host.isDead = true;
        host.isCut = true;
    }

    private boolean deliverOne() {
        int start = random.nextInt(pipes.size() + 1);
        for (int i = 0; i < pipes.size(); i++) {
            Pipe pipe = pipes.get((start + i) % pipes.size());
            if (!pipe.queue.isEmpty() && !pipe.from.isCut && !pipe.to.isCut && !pipe.to.isSlow) {
                pipe.deliver();
                return true;
            }
        }
        return false;
    }

    final class Host implements Line.Exchange {
        final int index;
        final Member self;
        final Slots slots = new Slots(new LazyMemory());
        final Node node;
        final OrderChecker.Reader reader = checker.newReader();
        final Window window;
        int puts;

        private int mappings;
        private boolean isDead;
        private boolean isCut;
        private boolean isSlow;
        private boolean hasLeft;

        Host(int index) {
            this.index = index;
            self = new Member(100 - index, index + 1, 0, "");
            node = new Node(self, terms, slots, this);
            window = map(0, OrderChecker.PAGES, reader);
            reader.memory = window.readOnly;
        }

        boolean isUp() {
            return !isDead && !hasLeft && node.ending() == null;
        }

        @Override
        public Line connect(Member member) {
            pipes.add(new Pipe(this, hosts.get(member.cna() - 1)));
            return pipes.getLast();
        }

        @Override
        public void refuse(Member member, Ending reason) {
            connect(member).signal(Kind.REFUSED, member.id(), reason.code());
        }

        void take(long immediate, MemorySegment body) {
            int slot = slots.take();
            slots.memory.asSlice(Slots.at(slot)).copyFrom(body);
            node.onMessage(immediate, slot, (int) body.byteSize());
        }

        private Window map(int firstPage, int count, WriteListener listener) {
            var mapped =
                    new Window(
                            firstPage, Arena.ofAuto().allocate(count * Pages.BYTES, 8), listener);
            node.pages.map(mapped);
            return mapped;
        }

        private void put() {
            int address = OrderChecker.offsetOf(index, puts);
            long value = OrderChecker.valueOf(index, puts);
            if (isUp()
                    && window.isLive
                    && node.outbox.tryPut(address, Batch.LOCAL_COPY, value, 8)) {
                puts++;
            }
        }

        private void advance() {
            if (!isDead) {
                node.advance();
            }
        }

        private void tick() {
            if (!isDead) {
                node.onTick();
            }
        }
    }

    /** A slot is read only as it is delivered, so one that was reused too early shows. */
    private record Message(Kind kind, MemorySegment body, int handedSlot) {}

    private static final class Pipe implements Line {
        final Host from;
        final Host to;
        final ArrayDeque<Message> queue = new ArrayDeque<>();
        boolean isClosed;

        Pipe(Host from, Host to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public void signal(Kind kind, long first, long second) {
            byte[] body = ByteBuffer.allocate(16).putLong(first).putLong(second).array();
            add(new Message(kind, MemorySegment.ofArray(body), -1));
        }

        @Override
        public void lend(Kind kind, int slot, int length) {
            add(new Message(kind, from.slots.memory.asSlice(Slots.at(slot), length), -1));
        }

        @Override
        public void hand(Kind kind, int slot, int length) {
            add(new Message(kind, from.slots.memory.asSlice(Slots.at(slot), length), slot));
        }

        @Override
        public int backlog() {
            return (int) queue.stream().filter(message -> message.handedSlot >= 0).count();
        }

        @Override
        public void close() {
            isClosed = true;
            queue.forEach(message -> from.slots.give(message.handedSlot));
            queue.clear();
        }

        boolean hasOrdered() {
            return queue.stream().anyMatch(message -> message.kind == Kind.ORDERED);
        }

        void deliver() {
            Message message = queue.removeFirst();
            to.take(message.kind.immediate(from.self.id()), message.body);
            from.slots.give(message.handedSlot);
        }

        private void add(Message message) {
            queue.addLast(message);
            if (isClosed) {
                close();
            }
        }
    }
}
