package io.ubswitch.perf.soak.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Atomic;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.WorkRequest;
import io.ubswitch.lab.DataPattern;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs one random request after another on its range, and reads back what each one changed, with
 * the bytes around it. A request that failed may still take effect while its frames are in the
 * fabric, so the slot then stops until the next round, and begins that by writing its whole range.
 */
final class Slot implements Ledger.Owner {
    /** Room for an offset before the longest request, and for a notification behind it. */
    static final int MARGIN = 128;

    private static final int BLOCK = 64;
    private static final int LEAST_MTU = 1024;
    private static final Atomic[] ATOMICS = Atomic.values();

    private final Range range;
    private final Numbering numbering;
    private final boolean isRtp;
    private final RandomGenerator random;
    private final Ledger ledger;
    private final Consumer<Service> onSuccess;
    private final WorkRequest request = new WorkRequest();

    private Partner.@Nullable Target target;
    private Partner.@Nullable Way way;
    private List<Partner.Way> ways = List.of();
    private boolean isRunning;
    private boolean isModelValid;
    private Kind kind = Kind.WRITE;
    private int at;
    private int length;
    private int waiting;

    /** What follows once all that waits has succeeded. */
    private final Queue<Runnable> steps = new ArrayDeque<>();

    Slot(
            Range range,
            Numbering numbering,
            boolean isRtp,
            RandomGenerator random,
            Ledger ledger,
            Consumer<Service> onSuccess) {
        this.range = range;
        this.numbering = numbering;
        this.isRtp = isRtp;
        this.random = random;
        this.ledger = ledger;
        this.onSuccess = onSuccess;
    }

    void start(Partner.Target newTarget, List<Partner.Way> offered) {
        if (!newTarget.equals(target) || !isModelValid) {
            isModelValid = false;
            numbering.forget();
        }
        target = newTarget;
        ways = offered.stream().filter(each -> each.service().isRtp() == isRtp).toList();
        isRunning = !ways.isEmpty();
        if (isRunning && !isModelValid) {
            way = ways.getFirst();
            isModelValid = true;
            kind = Kind.WRITE;
            at = 0;
            length = range.bytes();
            write();
        } else {
            advance();
        }
    }

    void halt() {
        isRunning = false;
    }

    Optional<Books.Sent> sent() {
        return target == null ? Optional.empty() : numbering.sent(target.peer());
    }

    @Override
    public Service service() {
        return requireNonNull(way).service();
    }

    @Override
    public void onEnd(boolean isSuccess) {
        waiting--;
        if (isSuccess) {
            onSuccess.accept(service());
            advance();
        } else {
            retire();
        }
    }

    @Override
    public String toString() {
        return "%s, to slot %d of h%d"
                .formatted(service(), numbering.slot(), target().peer().host());
    }

    private void retire() {
        isRunning = false;
        isModelValid = false;
        steps.clear();
    }

    private void advance() {
        while (waiting == 0 && (isRunning || !steps.isEmpty())) {
            if (steps.isEmpty()) {
                begin();
            } else {
                steps.remove().run();
            }
        }
    }

    private void begin() {
        way = ways.get(random.nextInt(ways.size()));
        kind = way.mix().get(random.nextInt(way.mix().size()));
        at = random.nextInt(BLOCK);
        length = size(range.bytes() - MARGIN);
        if (kind == Kind.WRITE_INLINE) {
            length = Math.min(length, WorkRequest.MAX_INLINE_BYTES);
        }
        if (service().isBypass() || kind == Kind.PREFETCH) {
            at = 0;
            length = roundUp(length, BLOCK);
        }
        switch (kind) {
            case READ -> read(at, length, 0);
            case ATOMIC -> atomic();
            case SEND, SEND_IMMEDIATE, MANAGEMENT -> send();
            case PREFETCH -> {
                length = Math.min(length, LEAST_MTU);
                jetty().postPrefetch(
                                open(kind, length), target().segment(), range.offset(), length, 0);
            }
            default -> write();
        }
    }

    /** Each power of two is as likely as another, and a third of the sizes lie right beside one. */
    private int size(int most) {
        int power = 1 << random.nextInt(Integer.numberOfTrailingZeros(most) + 1);
        int size =
                random.nextInt(3) == 0
                        ? power + random.nextInt(-1, 2)
                        : random.nextInt(power / 2, power) + 1;
        return Math.clamp(size, 1, most);
    }

    private void write() {
        if (kind == Kind.WRITE_MASKED) {
            at = 0;
            length = Math.clamp(Integer.highestOneBit(length), BLOCK, LEAST_MTU);
        }
        MemorySegment data = fillOut(length);
        RemoteSegment to = target().segment();
        long offset = range.offset() + at;
        long id = open(kind, length);
        if (kind != Kind.WRITE_MASKED) {
            MemorySegment.copy(data, 0, range.model(), at, length);
        }
        switch (kind) {
            case WRITE_MASKED ->
                    jetty().postMaskedWrite(
                                    id, range.out(), 0, to, offset, length, maskInto(data), 0);
            case WRITE_INLINE -> {
                jetty().post(request.write(id, to, offset).inline(data, 0, length));
                data.fill((byte) 0); // Inline data is the caller's again at once.
            }
            case WRITE_GATHER -> {
                int cut = random.nextInt(length);
                jetty().post(
                                request.write(id, to, offset)
                                        .add(range.out(), 0, cut)
                                        .add(range.out(), cut, length - cut));
            }
            case WRITE_NOTIFY -> {
                int word = roundUp(at + length, Long.BYTES);
                long value = random.nextLong();
                range.model().set(ValueLayout.JAVA_LONG, word, value);
                jetty().postWriteWithNotify(
                                id,
                                range.out(),
                                0,
                                to,
                                offset,
                                length,
                                to,
                                range.offset() + word,
                                value,
                                0);
            }
            case WRITE_IMMEDIATE -> {
                Label label = nextLabel();
                request.writeWithImmediate(id, to, offset, target().inbox(), label.immediate());
                jetty().post(request.add(range.out(), 0, length).userHeader(label.bits()));
            }
            default ->
                    jetty().postWrite(
                                    id,
                                    range.out(),
                                    0,
                                    to,
                                    offset,
                                    length,
                                    kind == Kind.WRITEBACK ? Jfs.WRITEBACK : 0);
        }
        readBack();
    }

    /** Draws a mask, and stores in the model the bytes that it lets through. */
    private BitSet maskInto(MemorySegment data) {
        BitSet mask = BitSet.valueOf(random.longs(length / Long.SIZE).toArray());
        mask.stream().forEach(i -> range.model().set(JAVA_BYTE, i, data.get(JAVA_BYTE, i)));
        return mask;
    }

    private void atomic() {
        Atomic operation = ATOMICS[random.nextInt(ATOMICS.length)];
        length = service().isBypass() ? BLOCK : 1 << random.nextInt(7);
        at &= -length;
        MemorySegment word = range.model().asSlice(at, length);
        MemorySegment operands = fillOut(2 * length);
        if (random.nextBoolean()) {
            operands.asSlice(length).copyFrom(word);
        }
        MemorySegment before = MemorySegment.ofArray(word.toArray(JAVA_BYTE));
        Atomics.apply(operation, word, operands);
        jetty().postAtomic(
                        open(kind, length),
                        operation,
                        range.out(),
                        0,
                        target().segment(),
                        range.offset() + at,
                        length,
                        0);
        if (Atomics.returnsOldValue(operation)) {
            steps.add(
                    () -> {
                        if (before.mismatch(operands.asSlice(0, length)) >= 0) {
                            reportWrong(operation + " returned a wrong value");
                        }
                    });
        }
        readBack();
    }

    private void send() {
        length =
                Math.min(
                        length,
                        isRtp && service().isAnswered() ? Inbox.MESSAGE_BYTES : LEAST_MTU - BLOCK);
        Label label = nextLabel();
        MemorySegment out = range.out().memory();
        if (kind == Kind.MANAGEMENT) {
            out.asSlice(0, Label.MANAGEMENT_HEAD_BYTES).fill((byte) 0);
            out.set(ValueLayout.JAVA_INT, Label.MANAGEMENT_OFFSET, label.bits());
            label.fill(out.asSlice(Label.MANAGEMENT_HEAD_BYTES, length));
            length += Label.MANAGEMENT_HEAD_BYTES;
            jetty().postManagement(
                            open(kind, length), range.out(), 0, length, target().peer().cna(), 0);
            return;
        }
        label.fill(out.asSlice(0, length));
        if (kind == Kind.SEND) {
            request.send(open(kind, length), target().inbox());
        } else {
            request.sendWithImmediate(open(kind, length), target().inbox(), label.immediate());
        }
        jetty().post(request.add(range.out(), 0, length).userHeader(label.bits()));
    }

    private Label nextLabel() {
        if (!service().isAnswered()) {
            return numbering.nextUnanswered(service().transport());
        }
        steps.add(numbering::confirm);
        return numbering.nextAnswered();
    }

    /** Either after the completion, or at once and trusting the order, in which no Writeback is. */
    private void readBack() {
        int bytes = Math.min(range.bytes(), roundUp(at + length + 2 * Long.BYTES, BLOCK));
        if (kind != Kind.WRITEBACK && random.nextInt(8) == 0) {
            read(0, bytes, Jfs.STRONG_ORDER);
        } else {
            steps.add(() -> read(0, bytes, 0));
        }
    }

    private void read(int from, int bytes, int flags) {
        range.blank(bytes);
        jetty().postRead(
                        open(Kind.READ, bytes),
                        range.in(),
                        0,
                        target().segment(),
                        range.offset() + from,
                        bytes,
                        flags);
        steps.add(
                () ->
                        range.difference(from, bytes)
                                .ifPresentOrElse(this::reportWrong, () -> ledger.verified(bytes)));
    }

    private void reportWrong(String what) {
        ledger.report(
                Check.DATA.violated(
                        "%s, after %s of %d bytes at %d, %s",
                        what, kind.label(), length, at, this));
        retire();
    }

    private MemorySegment fillOut(int bytes) {
        MemorySegment data = range.out().memory().asSlice(0, bytes);
        new DataPattern(random.nextInt(1 << 24)).fill(data, random.nextLong(1L << 32) * Long.BYTES);
        return data;
    }

    private long open(Kind what, int bytes) {
        waiting++;
        return ledger.open(this, what, bytes);
    }

    private Jfs jetty() {
        return requireNonNull(way).jetty();
    }

    private Partner.Target target() {
        return requireNonNull(target);
    }

    private static int roundUp(int value, int unit) {
        return (value + unit - 1) & -unit;
    }
}
