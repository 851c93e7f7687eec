package io.ubswitch.perf.soak.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.Atomic;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/** What an atomic must leave in memory, worked out apart from the library's code. */
final class Atomics {
    private Atomics() {}

    static boolean returnsOldValue(Atomic operation) {
        return !operation.name().startsWith("STORE");
    }

    /** The operands are the value, and behind it the one to compare with; all little-endian. */
    static void apply(Atomic operation, MemorySegment memory, MemorySegment operands) {
        int size = (int) memory.byteSize();
        BigInteger held = read(memory, 0, size);
        BigInteger given = read(operands, 0, size);
        // With equal signs both orders agree, and otherwise the negative is the greater unsigned.
        boolean isHeldGreaterUnsigned =
                held.compareTo(given) > 0 ^ (held.signum() < 0 != given.signum() < 0);
        BigInteger result =
                switch (operation) {
                    case COMPARE_SWAP -> held.equals(read(operands, size, size)) ? given : held;
                    case SWAP -> given;
                    case FETCH_ADD, LOAD_ADD, STORE_ADD -> held.add(given);
                    case FETCH_SUB -> held.subtract(given);
                    case FETCH_AND -> held.and(given);
                    case FETCH_OR, LOAD_SET, STORE_SET -> held.or(given);
                    case FETCH_XOR, LOAD_XOR, STORE_XOR -> held.xor(given);
                    case LOAD_CLEAR, STORE_CLEAR -> held.andNot(given);
                    case LOAD_SIGNED_MAX, STORE_SIGNED_MAX -> held.max(given);
                    case LOAD_SIGNED_MIN, STORE_SIGNED_MIN -> held.min(given);
                    case LOAD_UNSIGNED_MAX, STORE_UNSIGNED_MAX ->
                            isHeldGreaterUnsigned ? held : given;
                    case LOAD_UNSIGNED_MIN, STORE_UNSIGNED_MIN ->
                            isHeldGreaterUnsigned ? given : held;
                };
        byte[] bytes = result.toByteArray();
        memory.fill((byte) (result.signum() < 0 ? -1 : 0));
        for (int i = 0; i < Math.min(size, bytes.length); i++) {
            memory.set(JAVA_BYTE, i, bytes[bytes.length - 1 - i]);
        }
    }

    private static BigInteger read(MemorySegment memory, int offset, int size) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[size - 1 - i] = memory.get(JAVA_BYTE, offset + i);
        }
        return new BigInteger(bytes);
    }
}
