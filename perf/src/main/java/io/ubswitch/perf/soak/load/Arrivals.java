package io.ubswitch.perf.soak.load;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** Holds the messages that arrive to their bytes, and to their order. */
final class Arrivals {
    private final Ledger ledger;
    private final Map<Books.Origin, Integer> lastAnswered = new HashMap<>();
    private final Map<Books.Origin, Integer> lastUnanswered = new HashMap<>();

    Arrivals(Ledger ledger) {
        this.ledger = ledger;
    }

    /** A slot sends its next message only when the last has completed. */
    void accept(int host, Label label, MemorySegment message) {
        long wrong = label.wrongBytes(message);
        if (wrong > 0) {
            ledger.report(
                    Check.DATA.violated(
                            "a message of %d bytes from h%d has %d wrong: %s",
                            message.byteSize(), host, wrong, label));
            return;
        }
        ledger.verified(message.byteSize());
        Integer last =
                (label.isAnswered() ? lastAnswered : lastUnanswered)
                        .put(new Books.Origin(host, label.slot()), label.bits());
        if (last != null && last == label.bits()) {
            ledger.report(
                    Check.MESSAGES.violated("a message from h%d arrived twice: %s", host, label));
        } else if (label.isAnswered()
                && !label.isFirst()
                && (last == null || !Label.of(last).next().equals(label))) {
            ledger.report(
                    Check.MESSAGES.violated(
                            "a message from h%d was lost or repeated: %s follows %s",
                            host, label, last == null ? "none" : Label.of(last)));
        }
    }

    Map<Books.Origin, Integer> last() {
        return Map.copyOf(lastAnswered);
    }
}
