package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a request does. */
enum Kind {
    WRITE(10),
    WRITE_INLINE(2),
    WRITE_GATHER(2),
    WRITE_MASKED(2),
    WRITE_NOTIFY(2),
    WRITE_IMMEDIATE(2),
    WRITEBACK(1),
    READ(8),
    ATOMIC(6),
    SEND(8),
    SEND_IMMEDIATE(3),
    PREFETCH(1),
    MANAGEMENT(1);

    private final int weight;

    Kind(int weight) {
        this.weight = weight;
    }

    /** Those that a service has, each as often as its weight says. */
    static List<Kind> mixOf(Service service) {
        return Stream.of(values())
                .filter(kind -> kind.suits(service))
                .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                .toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    Opcode opcode() {
        return switch (this) {
            case READ -> Opcode.READ;
            case ATOMIC -> Opcode.ATOMIC;
            case SEND, SEND_IMMEDIATE -> Opcode.SEND;
            case PREFETCH -> Opcode.PREFETCH;
            case MANAGEMENT -> Opcode.MANAGEMENT;
            default -> Opcode.WRITE;
        };
    }

    private boolean suits(Service service) {
        return switch (this) {
            case WRITE, WRITE_INLINE, WRITE_GATHER, WRITE_MASKED, READ, ATOMIC ->
                    service.isAnswered();
            case WRITE_NOTIFY, WRITE_IMMEDIATE -> service.isAnswered() && !service.isBypass();
            case WRITEBACK -> service.isAnswered() && service.mode() != ServiceMode.ROT;
            case SEND, SEND_IMMEDIATE -> !service.isBypass();
            case PREFETCH -> !service.isAnswered();
            case MANAGEMENT -> !service.isAnswered() && service.transport() == TransportMode.CTP;
        };
    }
}
