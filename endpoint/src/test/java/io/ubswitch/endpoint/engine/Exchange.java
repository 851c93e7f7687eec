package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.JETTY;
import static io.ubswitch.endpoint.engine.ScriptedPeer.SEGMENT;
import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.wire.transaction.TaOpcode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * A request of each opcode with its response. The ids are those of a scripted engine, so the same
 * bytes can leave one and enter another.
 *
 * @param effect the eight bytes at 0x1040 afterwards, which were {@link #BEFORE}
 */
record Exchange(
        Kind kind, String name, int length, String request, String response, String effect) {
    static final String BEFORE = "0500000000000000";

    /** What local memory and an atomic's operands start with; zeros follow. */
    static final String SOURCE = "A1A2A3A405000000";

    enum Kind {
        RELIABLE,
        UNRELIABLE,
        COMPACT,
        COMPACT_UNRELIABLE
    }

    private static final long IMMEDIATE = 0x1122334455667788L;
    private static final Remote SEGMENT = new Remote(0x202, 0x77, 1, 0x1000, 1 << 20, Node.TOKEN);
    private static final Remote JETTY = new Remote(0x202, 0x77, 0x400, 0, 0, Node.TOKEN);

    private static final String RANGE = "0000000000001040 00000100 00000004";
    private static final String BLOCK = "0000000000001040 00000100 00000040";
    private static final String COMPACT_BLOCK = "0000000000001040 00000001";
    private static final String TOKEN = "DEADBEEF";
    private static final String DATA = TOKEN + "A1A2A3A4";
    private static final String BLOCK_DATA = SOURCE + "00".repeat(56);
    private static final String MASKED = TOKEN + "00000000 00000006" + BLOCK_DATA;
    private static final String TAACK = "11000000 00100400";
    private static final String STORED = "A1A2A3A4 00000000";

    private static final List<Exchange> ALL =
            Stream.of(reliable(), unreliable(), compact(), atomics())
                    .flatMap(each -> each)
                    .toList();

    Exchange {
        request = hex(request);
        response = hex(response);
        effect = hex(effect);
    }

    /** All that a service allows. */
    static List<Exchange> of(Service service) {
        boolean isReliable = service.mode() != ServiceMode.UNO;
        Kind full = isReliable ? Kind.RELIABLE : Kind.UNRELIABLE;
        Kind compact = isReliable ? Kind.COMPACT : Kind.COMPACT_UNRELIABLE;
        return ALL.stream()
                .filter(each -> each.kind == (service.isCompact() ? compact : full))
                .filter(each -> service.allows(each.opcode()))
                .toList();
    }

    int opcode() {
        return Integer.parseInt(request, 0, 2, 16);
    }

    /** The work that makes an engine send this request. */
    Work work(WorkQueues jetty, long id, Region local) {
        int opcode = opcode();
        Work work = jetty.newRequest(opcode, id, local, 0, length);
        Arrays.fill(work.inline(), (byte) 0);
        if (TaOpcode.isAtomic(opcode)) {
            ByteBuffer.wrap(work.inline()).put(HexFormat.of().parseHex(SOURCE));
            work.immediate = 2;
            return work.to(SEGMENT, 0x40);
        }
        work.inline()[7] = 6;
        work.telling(opcode == TaOpcode.WRITE_WITH_NOTIFY ? SEGMENT : JETTY, 0x100, IMMEDIATE);
        return opcode <= TaOpcode.SEND_WITH_IMMEDIATE ? work.to(JETTY, 0) : work.to(SEGMENT, 0x40);
    }

    private static Stream<Exchange> reliable() {
        Kind kind = Kind.RELIABLE;
        return Stream.of(
                new Exchange(
                        kind,
                        "Send",
                        4,
                        "00180000 58100400 00000400 00000000" + DATA,
                        TAACK,
                        STORED),
                new Exchange(
                        kind,
                        "Send_with_immediate",
                        4,
                        "01180000 58100400 00000400 00000000 1122334455667788 00000000 00000000"
                                + DATA,
                        TAACK,
                        STORED),
                new Exchange(kind, "Write", 4, "03180000 10100400" + RANGE + DATA, TAACK, STORED),
                new Exchange(
                        kind,
                        "Write_with_immediate",
                        4,
                        "04180000 58100400 00000400"
                                + RANGE
                                + "1122334455667788 DEADBEEF 00000004"
                                + DATA,
                        TAACK,
                        STORED),
                new Exchange(
                        kind,
                        "Write_with_notify",
                        4,
                        "05180000 10100400"
                                + RANGE
                                + "0000000000001100 00000100 DEADBEEF 1122334455667788"
                                + DATA,
                        TAACK,
                        STORED),
                new Exchange(
                        kind,
                        "Read",
                        4,
                        "06180000 10100400 00000000 00000000" + RANGE + TOKEN,
                        "12000000 00100400 00000000 00000000 05000000",
                        BEFORE),
                new Exchange(
                        kind,
                        "Write_with_be",
                        64,
                        "14180000 10100400" + BLOCK + MASKED,
                        TAACK,
                        "05A2A300 00000000"),
                new Exchange(
                        kind,
                        "Writeback",
                        4,
                        "17180000 00180400" + RANGE + DATA,
                        "11000000 00180400",
                        STORED),
                new Exchange(
                        kind,
                        "Writeback_with_be",
                        64,
                        "18180000 00180400" + BLOCK + MASKED,
                        "11000000 00180400",
                        "05A2A300 00000000"));
    }

    private static Stream<Exchange> unreliable() {
        Kind kind = Kind.UNRELIABLE;
        return Stream.of(
                new Exchange(
                        kind, "Send", 4, "00180000 08100400 00000400 00000000" + DATA, "", STORED),
                new Exchange(
                        kind,
                        "Send_with_immediate",
                        4,
                        "01180000 08100400 00000400 00000000 1122334455667788 00000000 00000000"
                                + DATA,
                        "",
                        STORED),
                new Exchange(kind, "Prefetch_tgt", 4, "15100000 00100400" + RANGE, "", BEFORE),
                new Exchange(
                        Kind.COMPACT_UNRELIABLE,
                        "Prefetch_tgt",
                        64,
                        "15100000" + COMPACT_BLOCK,
                        "",
                        BEFORE));
    }

    private static Stream<Exchange> compact() {
        Kind kind = Kind.COMPACT;
        String taack = "11000000";
        return Stream.of(
                new Exchange(
                        kind,
                        "Write",
                        64,
                        "03180000" + COMPACT_BLOCK + TOKEN + BLOCK_DATA,
                        taack,
                        SOURCE),
                new Exchange(
                        kind,
                        "Read",
                        64,
                        "06180000" + COMPACT_BLOCK + TOKEN,
                        "12000000" + BEFORE + "00".repeat(56),
                        BEFORE),
                new Exchange(
                        kind,
                        "Write_with_be",
                        64,
                        "14180000" + COMPACT_BLOCK + MASKED,
                        taack,
                        "05A2A300 00000000"),
                new Exchange(
                        kind,
                        "Writeback",
                        64,
                        "17180000" + COMPACT_BLOCK + TOKEN + BLOCK_DATA,
                        taack,
                        SOURCE),
                new Exchange(
                        kind,
                        "Writeback_with_be",
                        64,
                        "18180000" + COMPACT_BLOCK + MASKED,
                        taack,
                        "05A2A300 00000000"));
    }

    private static Stream<Exchange> atomics() {
        return Stream.of(
                        atomic("compare_swap", "0718", STORED, BEFORE),
                        atomic("swap", "0818", STORED, SOURCE),
                        atomic("store", "0919", "A4A2A3A4 00000000", "A4A2A3A4 05000000"),
                        atomic("load", "0A19", "A4A2A3A4 00000000", "A4A2A3A4 05000000"),
                        atomic("fetch_add", "0B18", "A6A2A3A4 00000000", "A6A2A3A4 05000000"),
                        atomic("fetch_sub", "0C18", "645D5C5B 00000000", "645D5C5B FAFFFFFF"),
                        atomic("fetch_and", "0D18", "01000000 00000000", "01000000 00000000"),
                        atomic("fetch_or", "0E18", "A5A2A3A4 00000000", "A5A2A3A4 05000000"),
                        atomic("fetch_xor", "0F18", "A4A2A3A4 00000000", "A4A2A3A4 05000000"))
                .flatMap(each -> each);
    }

    /** In full with 4 bytes, and compact with 64. The sub-operation is exclusive or. */
    private static Stream<Exchange> atomic(
            String name, String start, String effect, String wideEffect) {
        String udetah = start.endsWith("9") ? "00200000" : "";
        boolean returns = !name.equals("store");
        return Stream.of(
                new Exchange(
                        Kind.RELIABLE,
                        name,
                        4,
                        start + "0000 10100400" + udetah + "00000000" + RANGE + TOKEN + SOURCE,
                        "13000000 00100400 00000000" + (returns ? "00000005" : ""),
                        effect),
                new Exchange(
                        Kind.COMPACT,
                        name,
                        64,
                        start
                                + "0000"
                                + udetah
                                + COMPACT_BLOCK
                                + TOKEN
                                + BLOCK_DATA
                                + "00".repeat(64),
                        "13000000" + (returns ? "00".repeat(63) + "05" : ""),
                        wideEffect));
    }
}
