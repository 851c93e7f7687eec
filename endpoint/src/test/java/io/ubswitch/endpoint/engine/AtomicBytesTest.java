package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every atomic at every size, against the arithmetic of BigInteger (section 7.4.2.3). */
class AtomicBytesTest {
    private static final int CELL = 64;

    private final ScriptedPeer peer = ScriptedPeer.connected(ServiceMode.ROI, TransportMode.CTP);

    @ParameterizedTest(name = "{0} bytes")
    @ValueSource(ints = {1, 2, 4, 8, 16, 32, 64})
    void theTargetComputesAndReturnsAsDrawn(int size) {
        var random = new Random(size);
        BigInteger sign = BigInteger.ONE.shiftLeft(8 * size - 1);
        BigInteger any = new BigInteger(8 * size, random);
        List<BigInteger> values =
                List.of(
                        BigInteger.ONE,
                        sign,
                        sign.shiftLeft(1).subtract(BigInteger.ONE),
                        any,
                        any.flipBit(7));
        // Words in native memory take another path than those on the heap.
        for (MemorySegment memory :
                List.of(
                        Arena.ofAuto().allocate(3 * CELL, CELL),
                        MemorySegment.ofArray(new byte[3 * CELL]))) {
            Region region = peer.node.register(memory, Region.ATOMIC);
            for (int opcode = 0x07; opcode <= 0x0F; opcode++) {
                for (int sub = 0; sub < (opcode == 0x09 || opcode == 0x0A ? 8 : 1); sub++) {
                    for (BigInteger held : values) {
                        for (BigInteger operand : values) {
                            check(memory, region, size, opcode, sub, held, operand, any);
                        }
                    }
                }
            }
        }
    }

    @ParameterizedTest(name = "{0} bytes")
    @ValueSource(ints = {1, 2, 4, 8, 16, 32, 64})
    void theInitiatorSendsBothOperandsAndTurnsTheResultRound(int size) {
        var random = new Random(size);
        for (int sub = 0; sub < 8; sub++) {
            Work work = peer.work(TaOpcode.ATOMIC_LOAD, sub, size);
            work.immediate = sub;
            random.nextBytes(work.inline());
            String operands = HexFormat.of().withUpperCase().formatHex(work.inline(), 0, 2 * size);
            peer.post(work);
            assertThat(peer.transactions())
                    .containsExactly(
                            hex(
                                            "0A19%04X 10100400 00%d00000 00000000 0000000000001000"
                                                    + " 01234500 %08X DEADBEEF",
                                            sub, sub, size)
                                    + operands);
            var result = new BigInteger(8 * size, random);
            peer.operation(hex("1300%04X 00100400 00000000", sub) + highFirst(result, size));
            assertThat(peer.memory(0, size + 1)).isEqualTo(lowFirst(result, size) + "00");
        }
        assertThat(peer.results()).hasSize(8).containsOnly(Syndrome.NONE);
    }

    @ParameterizedTest(name = "{0}: {1} bytes at {2} with {3} of operands")
    @CsvSource({
        "REQUEST_MALFORMED, 0, 0x1000, 0",
        "REQUEST_MALFORMED, 3, 0x1002, 6",
        "REQUEST_MALFORMED, 128, 0x1000, 256",
        "REQUEST_MALFORMED, 8, 0x1000, 8",
        "REQUEST_MALFORMED, 8, 0x1000, 17",
        "REQUEST_MISALIGNED, 8, 0x1004, 16",
        "REQUEST_MISALIGNED, 64, 0x1020, 128"
    })
    void aWrongSizeOrAlignmentIsUnsupported(Syndrome cause, int size, long address, int bytes) {
        peer.operation(
                hex("08180000 10100005 00000000 %016X 00000100 %08X DEADBEEF", address, size)
                        + "AB".repeat(bytes));
        assertThat(peer.transactions()).containsExactly(hex("13000000 61100005 00000000"));
        assertThat(peer.node.refusals()).containsExactly(cause);
        assertThat(peer.memory(0, 256)).doesNotContain("AB");
    }

    @Test
    void withoutAUdetahTheSubOperationIsAdd() {
        peer.setMemory(0, "03");
        peer.operation(
                "09180000 10100005 00000000 0000000000001000 00000100 00000001 DEADBEEF 0100");
        assertThat(peer.memory(0, 1)).isEqualTo("04");
    }

    private void check(
            MemorySegment memory,
            Region region,
            int size,
            int opcode,
            int sub,
            BigInteger held,
            BigInteger operand,
            BigInteger compared) {
        memory.asByteBuffer().put(HexFormat.of().parseHex(surrounded(held, size)));
        String start =
                opcode == 0x09 || opcode == 0x0A
                        ? "190000 10100005 00" + sub + "00000"
                        : "180000 10100005";
        peer.operation(
                hex(
                                "%02X%s 00000000 %016X %06X00 %08X DEADBEEF",
                                opcode, start, region.address() + CELL, region.tokenId(), size)
                        + lowFirst(operand, size)
                        + lowFirst(compared, size));
        BigInteger after =
                switch (opcode) {
                    case 0x07 -> held.equals(compared) ? operand : held;
                    case 0x08 -> operand;
                    case 0x09, 0x0A -> subOperation(sub, held, operand, size);
                    case 0x0B -> held.add(operand);
                    case 0x0C -> held.subtract(operand);
                    case 0x0D -> held.and(operand);
                    case 0x0E -> held.or(operand);
                    default -> held.xor(operand);
                };
        assertThat(
                        peer.transactions()
                                + HexFormat.of()
                                        .withUpperCase()
                                        .formatHex(memory.toArray(JAVA_BYTE)))
                .as("opcode %X.%d on %X with %X", opcode, sub, held, operand)
                .isEqualTo(
                        "[130000000010000500000000"
                                + (opcode == 0x09 ? "" : highFirst(held, size))
                                + "]"
                                + surrounded(after, size));
    }

    private static BigInteger subOperation(int sub, BigInteger held, BigInteger operand, int size) {
        return switch (sub) {
            case 0 -> held.add(operand);
            case 1 -> held.andNot(operand);
            case 2 -> held.xor(operand);
            case 3 -> held.or(operand);
            case 4 -> signed(held, size).max(signed(operand, size));
            case 5 -> signed(held, size).min(signed(operand, size));
            case 6 -> held.max(operand);
            default -> held.min(operand);
        };
    }

    private static BigInteger signed(BigInteger value, int size) {
        return new BigInteger(HexFormat.of().parseHex(highFirst(value, size)));
    }

    private static String surrounded(BigInteger value, int size) {
        return "EE".repeat(CELL) + lowFirst(value, size) + "EE".repeat(2 * CELL - size);
    }

    private static String highFirst(BigInteger value, int size) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(8 * size);
        return HexFormat.of()
                .withUpperCase()
                .formatHex(value.mod(modulus).add(modulus).toByteArray(), 1, size + 1);
    }

    private static String lowFirst(BigInteger value, int size) {
        String digits = highFirst(value, size);
        var turned = new StringBuilder();
        for (int at = digits.length(); at > 0; at -= 2) {
            turned.append(digits, at - 2, at);
        }
        return turned.toString();
    }
}
