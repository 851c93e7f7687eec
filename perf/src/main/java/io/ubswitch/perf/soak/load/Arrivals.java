package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.service.TransportMode;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Holds the messages that arrive to their bytes, and to their order. */
final class Arrivals {
    private record Source(int host, TransportMode transport) {}

    private final Ledger ledger;
    private final Map<Books.Origin, Integer> lastAnswered = new HashMap<>();
    private final Map<Books.Origin, Integer> lastUnanswered = new HashMap<>();

    private final Set<Source> awaited = new LinkedHashSet<>();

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
        if (!label.isAnswered() && !awaited.isEmpty()) {
            awaited.remove(new Source(host, label.transport()));
        }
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

    /**
     * Any one message under UNO may be lost, so only its receiver can tell that a service works.
     */
    void awaitUnanswered(int host, List<Service> services) {
        awaited.removeIf(source -> source.host == host);
        services.stream()
                .filter(service -> !service.isAnswered())
                .forEach(service -> awaited.add(new Source(host, service.transport())));
    }

    /** The awaited services over which nothing has come. */
    Stream<String> unheard() {
        return awaited.stream()
                .map(source -> "UNO over %s from h%d".formatted(source.transport, source.host));
    }

    Map<Books.Origin, Integer> last() {
        return Map.copyOf(lastAnswered);
    }
}
