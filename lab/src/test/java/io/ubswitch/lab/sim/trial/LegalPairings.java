package io.ubswitch.lab.sim.trial;

import java.util.List;
import java.util.stream.Stream;

/** The tables of docs/services.md, written out apart from the code that decides. */
final class LegalPairings {
    private static final List<String> ATOMICS =
            Stream.of(
                            "compare_swap",
                            "swap",
                            "store",
                            "load",
                            "fetch_add",
                            "fetch_sub",
                            "fetch_and",
                            "fetch_or",
                            "fetch_xor")
                    .map(name -> "Atomic_" + name)
                    .toList();
    private static final List<String> ACCESSES = List.of("Write", "Write_with_be", "Read");
    private static final List<String> WRITEBACKS = List.of("Writeback", "Writeback_with_be");
    private static final List<String> ANNOUNCING =
            List.of("Write_with_immediate", "Write_with_notify");
    private static final List<String> SENDS = List.of("Send", "Send_with_immediate");
    private static final List<String> PREFETCH = List.of("Prefetch_tgt");

    private LegalPairings() {}

    /** As {@link Pairings#nameOf} gives them. */
    static List<String> names() {
        return Stream.of(
                        of(
                                List.of("ROI RTP", "ROI CTP", "ROL RTP", "ROL CTP"),
                                List.of(ACCESSES, ATOMICS, WRITEBACKS, ANNOUNCING, SENDS)),
                        of(
                                List.of("ROT RTP", "ROT CTP"),
                                List.of(ACCESSES, ATOMICS, ANNOUNCING, SENDS)),
                        of(
                                List.of("ROI BYPASS", "ROL BYPASS"),
                                List.of(ACCESSES, ATOMICS, WRITEBACKS)),
                        of(List.of("UNO RTP", "UNO UTP"), List.of(SENDS, PREFETCH)),
                        of(List.of("UNO CTP"), List.of(SENDS, PREFETCH, List.of("Management"))),
                        of(List.of("UNO BYPASS"), List.of(PREFETCH)))
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> of(List<String> services, List<List<String>> opcodes) {
        return services.stream()
                .flatMap(
                        service ->
                                opcodes.stream()
                                        .flatMap(List::stream)
                                        .map(opcode -> service + " " + opcode))
                .toList();
    }
}
