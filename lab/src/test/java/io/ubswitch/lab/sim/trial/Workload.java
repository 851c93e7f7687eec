package io.ubswitch.lab.sim.trial;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Draws requests of every kind that a Jetty's service allows, and posts them. */
final class Workload {
    private static final int BLOCK_BYTES = 64;

    /** More than two of RTP's slices. */
    private static final int MOST_BYTES = 140 * 1024;

    private final Dice dice;
    private final Checker checker;

    Workload(Dice dice, Checker checker) {
        this.dice = dice;
        this.checker = checker;
    }

    /** Posts some requests at once on one Jetty, most of them to one peer. */
    void postBurst(Life life) {
        if (life.hasEnded || life.imports.isEmpty()) {
            return;
        }
        WorkQueues jetty = dice.pick(life.jetties);
        Life.Import usual = dice.pick(life.imports);
        for (int count = dice.between(1, 8); count > 0; count--) {
            post(life, jetty, dice.oneIn(5) ? dice.pick(life.imports) : usual);
        }
    }

    void post(Life life, WorkQueues jetty, Life.Import peer) {
        var op = new Op(checker.ops.size(), life, jetty, peer.life(), drawOpcode(jetty.service()));
        op.flaw = drawFlaw(op);
        Work work = jetty.newRequest(op.opcode, op.id, life.bulk.region, 0, 0);
        drawMarks(op, work);
        if (TaOpcode.isAtomic(op.opcode)) {
            atomic(op, work, peer);
        } else {
            op.length = drawLength(op);
            switch (op.opcode) {
                case TaOpcode.READ -> read(op, work, peer);
                case TaOpcode.PREFETCH_TGT -> work.to(peer.of(op.target.bulk), 0);
                case TaOpcode.SEND, TaOpcode.SEND_WITH_IMMEDIATE, TaOpcode.MANAGEMENT ->
                        send(op, work, peer);
                default -> write(op, work, peer);
            }
        }
        work.length = op.length;
        spoil(op, work);
        checker.onPosted(op);
        life.engine.post(work);
        life.host.wake();
    }

    /** The nine atomics would crowd out the rest, so they get fewer turns. */
    private int drawOpcode(Service service) {
        int opcode = dice.pick(Pairings.OPCODES);
        while (!service.allows(opcode)
                || (TaOpcode.isAtomic(opcode)
                        && opcode != TaOpcode.ATOMIC_FETCH_ADD
                        && !dice.oneIn(4))) {
            opcode = dice.pick(Pairings.OPCODES);
        }
        return opcode;
    }

    private Op.Flaw drawFlaw(Op op) {
        if (!dice.oneIn(25)
                || op.opcode == TaOpcode.PREFETCH_TGT
                || op.opcode == TaOpcode.MANAGEMENT) {
            return Op.Flaw.NONE;
        }
        if (!TaOpcode.fetches(op.opcode) && dice.oneIn(3)) {
            return Op.Flaw.POISON;
        }
        return op.takesReceive() || dice.oneIn(2) ? Op.Flaw.WRONG_TOKEN : Op.Flaw.OUT_OF_RANGE;
    }

    private void drawMarks(Op op, Work work) {
        if (op.service().mode() != ServiceMode.UNO && !op.isWriteback()) {
            if (dice.oneIn(3)) {
                work.order = Btah.ODR_SO;
            } else if (dice.oneIn(4) && !op.service().isCompact()) {
                work.order = Btah.ODR_NO;
            }
            work.isFenced = dice.oneIn(10);
        }
        work.completesInOrder &= !dice.oneIn(4);
        work.wantsCompletion = !dice.oneIn(10);
        op.order = work.order;
        op.isFenced = work.isFenced;
        op.completesInOrder = work.completesInOrder;
        op.wantsCompletion = work.wantsCompletion;
    }

    private int drawLength(Op op) {
        int mtu = op.initiator.host.settings().transport().mtu();
        if (TaOpcode.hasByteEnables(op.opcode)) {
            return BLOCK_BYTES << dice.between(0, 4);
        }
        if (op.opcode == TaOpcode.MANAGEMENT) {
            return Mgmtetah.LENGTH
                    + dice.between(
                            Long.BYTES, Math.min(Mgmtetah.MAX_PDU_LENGTH, mtu - Mgmtetah.LENGTH));
        }
        int length =
                switch (dice.between(0, 3)) {
                    case 0 -> dice.between(0, BLOCK_BYTES);
                    case 1 -> dice.between(1, 2) * mtu + dice.between(-1, 1);
                    case 2 -> dice.between(0, mtu);
                    default -> dice.between(0, dice.oneIn(25) ? MOST_BYTES : 2 * mtu + 4096);
                };
        length =
                Math.min(
                        length,
                        Math.min(op.initiator.bulk.spareBytes(), op.target.bulk.spareBytes()));
        if (op.service().isCompact()) {
            return Math.max(1, length / BLOCK_BYTES) * BLOCK_BYTES;
        }
        if (op.opcode == TaOpcode.SEND || op.opcode == TaOpcode.SEND_WITH_IMMEDIATE) {
            // A message with no immediate value is known by its bytes alone.
            boolean isOnePacket = !op.isOverRtp() || op.service().mode() == ServiceMode.UNO;
            return Math.clamp(
                    length,
                    op.opcode == TaOpcode.SEND ? Long.BYTES : 0,
                    isOnePacket ? mtu : Life.MOST_MESSAGE_BYTES);
        }
        // An empty access is not verified (section 7.2.5), so it would succeed whatever it names.
        return op.flaw == Op.Flaw.NONE ? length : Math.max(length, 1);
    }

    private void write(Op op, Work work, Life.Import peer) {
        byte[] data = dice.payload(op.length);
        op.source = op.initiator.bulk.take(data, data, 1);
        work.offset = op.source.offset;
        byte[] stored = TaOpcode.hasByteEnables(op.opcode) ? mask(data, work) : data;
        op.effect = change(op, op.target.bulk, Span.blank(op.length), stored, alignment(op, 1));
        work.to(peer.of(op.target.bulk), op.effect.offset);
        if (op.opcode == TaOpcode.WRITE_WITH_IMMEDIATE) {
            op.immediate = dice.random().nextLong();
            work.telling(peer.of(dice.pick(op.target.jetties)), 0, op.immediate);
        } else if (op.opcode == TaOpcode.WRITE_WITH_NOTIFY) {
            byte[] value = dice.payload(Long.BYTES);
            op.notice = change(op, op.target.words, Span.blank(Long.BYTES), value, Long.BYTES);
            work.telling(
                    peer.of(op.target.words),
                    op.notice.offset,
                    MemorySegment.ofArray(value).get(JAVA_LONG_UNALIGNED, 0));
        }
    }

    /** Draws byte enables, whose bit 0 is in their last byte, and returns what they let through. */
    private byte[] mask(byte[] data, Work work) {
        byte[] enables = dice.payload(data.length / Byte.SIZE);
        System.arraycopy(enables, 0, work.inline(), 0, enables.length);
        byte[] stored = Span.blank(data.length);
        for (int i = 0; i < data.length; i++) {
            if ((enables[enables.length - 1 - i / Byte.SIZE] >> (i % Byte.SIZE) & 1) != 0) {
                stored[i] = data[i];
            }
        }
        return stored;
    }

    private void read(Op op, Work work, Life.Import peer) {
        Op write = writeToReadBack(op);
        Span from;
        if (write == null) {
            byte[] data = dice.payload(op.length);
            op.source = op.target.bulk.take(data, data, alignment(op, 1));
            from = op.source;
        } else {
            write.isReadBack = true;
            op.readsBack = write;
            op.length = write.length;
            from = write.effect;
        }
        op.result = change(op, op.initiator.bulk, Span.blank(op.length), from.after, 1);
        work.offset = op.result.offset;
        work.to(peer.of(op.target.bulk), from.offset);
    }

    /** A Read leaves no trace at its target, so only what it returns can show that it ran early. */
    private @Nullable Op writeToReadBack(Op read) {
        if (read.order != Btah.ODR_SO || !read.completesInOrder || read.flaw != Op.Flaw.NONE) {
            return null;
        }
        for (Op op : checker.ops.reversed()) {
            if (op.jetty.equals(read.jetty)
                    && op.target.equals(read.target)
                    && op.outcome == null
                    && op.effect.after.length > 0
                    && op.effect.after.length < read.initiator.bulk.spareBytes()
                    && !TaOpcode.isAtomic(op.opcode)
                    && op.order != Btah.ODR_NO
                    && op.isConfirmed()) {
                return op;
            }
        }
        return null;
    }

    private void send(Op op, Work work, Life.Import peer) {
        byte[] data = dice.payload(op.length);
        if (op.opcode == TaOpcode.MANAGEMENT) {
            Arrays.fill(data, 0, Mgmtetah.LENGTH, (byte) 0);
            Mgmtetah.setPduLength(MemorySegment.ofArray(data), 0, op.length - Mgmtetah.LENGTH);
        }
        op.source = op.initiator.bulk.take(data, data, 1);
        op.immediate = op.opcode == TaOpcode.SEND_WITH_IMMEDIATE ? dice.random().nextLong() : 0;
        work.offset = op.source.offset;
        work.immediate = op.immediate;
        work.to(peer.of(dice.pick(op.target.jetties)), 0);
    }

    private void atomic(Op op, Work work, Life.Import peer) {
        op.drawsTicket =
                op.opcode == TaOpcode.ATOMIC_FETCH_ADD
                        && op.flaw == Op.Flaw.NONE
                        && !op.service().isCompact()
                        && !dice.oneIn(4);
        op.length =
                op.drawsTicket
                        ? Long.BYTES
                        : op.service().isCompact() ? BLOCK_BYTES : 1 << dice.between(0, 6);
        int size = op.length;
        byte[] returned = Span.blank(size);
        Arrays.fill(work.inline(), (byte) 0);
        if (op.drawsTicket) {
            work.inline()[0] = 1;
        } else {
            byte[] before = dice.payload(size);
            byte[] operand = dice.payload(size);
            byte[] compared = dice.oneIn(3) ? dice.payload(size) : before;
            boolean isStore = op.opcode == TaOpcode.ATOMIC_STORE;
            int subOperation =
                    isStore || op.opcode == TaOpcode.ATOMIC_LOAD ? dice.between(0, 7) : 0;
            System.arraycopy(operand, 0, work.inline(), 0, size);
            if (op.opcode == TaOpcode.ATOMIC_COMPARE_SWAP) {
                System.arraycopy(compared, 0, work.inline(), size, size);
            }
            work.immediate = subOperation;
            op.effect =
                    change(
                            op,
                            op.target.words,
                            before,
                            AtomicModel.apply(op.opcode, subOperation, before, operand, compared),
                            size);
            returned = isStore ? returned : before;
        }
        op.result = change(op, op.initiator.bulk, Span.blank(size), returned, size);
        work.offset = op.result.offset;
        work.to(peer.of(op.target.words), op.effect.offset);
    }

    private static void spoil(Op op, Work work) {
        if (op.flaw == Op.Flaw.WRONG_TOKEN) {
            work.remoteToken ^= 1;
        } else if (op.flaw == Op.Flaw.OUT_OF_RANGE) {
            Region region =
                    (TaOpcode.isAtomic(op.opcode) ? op.target.words : op.target.bulk).region;
            work.remoteAddress = region.address() + (op.id % 2 == 0 ? region.length() : -op.length);
        }
        work.isPoisoned = op.flaw == Op.Flaw.POISON;
    }

    private static Span change(Op op, Area area, byte[] before, byte[] after, int alignment) {
        return area.take(before, op.flaw == Op.Flaw.NONE ? after : before, alignment);
    }

    private static int alignment(Op op, int usual) {
        return op.service().isCompact() ? BLOCK_BYTES : usual;
    }
}
