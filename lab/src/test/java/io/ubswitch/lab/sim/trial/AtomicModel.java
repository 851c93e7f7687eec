package io.ubswitch.lab.sim.trial;

import io.ubswitch.wire.transaction.TaOpcode;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * What section 7.4.2.3 says an atomic leaves in memory, worked out apart from the product's code.
 */
final class AtomicModel {
    private AtomicModel() {}

    /** All values are little-endian, and of one size. */
    static byte[] apply(
            int opcode, int subOperation, byte[] memory, byte[] operand, byte[] compared) {
        BigInteger held = new BigInteger(reversed(memory));
        BigInteger given = new BigInteger(reversed(operand));
        BigInteger result =
                switch (opcode) {
                    case TaOpcode.ATOMIC_COMPARE_SWAP ->
                            Arrays.equals(memory, compared) ? given : held;
                    case TaOpcode.ATOMIC_SWAP -> given;
                    case TaOpcode.ATOMIC_FETCH_ADD -> held.add(given);
                    case TaOpcode.ATOMIC_FETCH_SUB -> held.subtract(given);
                    case TaOpcode.ATOMIC_FETCH_AND -> held.and(given);
                    case TaOpcode.ATOMIC_FETCH_OR -> held.or(given);
                    case TaOpcode.ATOMIC_FETCH_XOR -> held.xor(given);
                    default -> loadOrStore(subOperation, held, given, Byte.SIZE * memory.length);
                };
        byte[] bytes = new byte[memory.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = result.shiftRight(Byte.SIZE * i).byteValue();
        }
        return bytes;
    }

    private static BigInteger loadOrStore(
            int subOperation, BigInteger held, BigInteger given, int bits) {
        BigInteger range = BigInteger.ONE.shiftLeft(bits);
        return switch (subOperation) {
            case 0 -> held.add(given);
            case 1 -> held.andNot(given);
            case 2 -> held.xor(given);
            case 3 -> held.or(given);
            case 4 -> held.max(given);
            case 5 -> held.min(given);
            case 6 -> held.mod(range).max(given.mod(range));
            default -> held.mod(range).min(given.mod(range));
        };
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] other = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            other[i] = bytes[bytes.length - 1 - i];
        }
        return other;
    }
}
