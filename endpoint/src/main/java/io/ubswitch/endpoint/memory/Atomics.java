package io.ubswitch.endpoint.memory;

import io.ubswitch.wire.transaction.TaOpcode;
import java.util.Arrays;

/** The arithmetic of section 7.4.2.3, on little-endian integers of 1 to 64 bytes. */
public final class Atomics {
    public static final int MAX_BYTES = 64;
    public static final int SUB_OPERATIONS = 8;

    // The sub-operations of Atomic_load and Atomic_store, by their names: see docs/conformance.md.
    private static final int ADD = 0;
    private static final int CLEAR = 1;
    private static final int EXCLUSIVE_OR = 2;
    private static final int SET = 3;
    private static final int SIGNED_MAX = 4;
    private static final int SIGNED_MIN = 5;
    private static final int UNSIGNED_MAX = 6;
    private static final int UNSIGNED_MIN = 7;

    // What the other opcodes do.
    private static final int SUBTRACT = 8;
    private static final int AND = 9;
    private static final int SWAP = 10;
    private static final int COMPARE_SWAP = 11;

    /** The first operand, and behind it the value that compare-and-swap compares with. */
    public final byte[] operands = new byte[2 * MAX_BYTES];

    /** What memory held. */
    public final byte[] before = new byte[MAX_BYTES];

    final byte[] after = new byte[MAX_BYTES];
    private int operation;
    private int size;

    public static boolean isSize(long bytes) {
        return bytes >= 1 && bytes <= MAX_BYTES && Long.bitCount(bytes) == 1;
    }

    public void prepare(int opcode, int subOperation, int bytes) {
        size = bytes;
        operation =
                switch (opcode) {
                    case TaOpcode.ATOMIC_COMPARE_SWAP -> COMPARE_SWAP;
                    case TaOpcode.ATOMIC_SWAP -> SWAP;
                    case TaOpcode.ATOMIC_FETCH_ADD -> ADD;
                    case TaOpcode.ATOMIC_FETCH_SUB -> SUBTRACT;
                    case TaOpcode.ATOMIC_FETCH_AND -> AND;
                    case TaOpcode.ATOMIC_FETCH_OR -> SET;
                    case TaOpcode.ATOMIC_FETCH_XOR -> EXCLUSIVE_OR;
                    default -> subOperation;
                };
    }

    int size() {
        return size;
    }

    /** Makes {@link #after} from {@link #before}. */
    void compute() {
        switch (operation) {
            case SWAP -> choose(true);
            case COMPARE_SWAP -> choose(Arrays.equals(before, 0, size, operands, size, 2 * size));
            case SIGNED_MAX, UNSIGNED_MAX -> choose(compare(operation == SIGNED_MAX) < 0);
            case SIGNED_MIN, UNSIGNED_MIN -> choose(compare(operation == SIGNED_MIN) > 0);
            default -> combine();
        }
    }

    private void choose(boolean takesOperand) {
        System.arraycopy(takesOperand ? operands : before, 0, after, 0, size);
    }

    private int compare(boolean isSigned) {
        for (int i = size - 1; i >= 0; i--) {
            if (before[i] != operands[i]) {
                return isSigned && i == size - 1
                        ? Byte.compare(before[i], operands[i])
                        : Byte.compareUnsigned(before[i], operands[i]);
            }
        }
        return 0;
    }

    private void combine() {
        int carry = 0;
        for (int i = 0; i < size; i++) {
            int held = Byte.toUnsignedInt(before[i]);
            int given = Byte.toUnsignedInt(operands[i]);
            int result =
                    switch (operation) {
                        case ADD -> held + given + carry;
                        case SUBTRACT -> held - given + carry;
                        case CLEAR -> held & ~given;
                        case EXCLUSIVE_OR -> held ^ given;
                        case SET -> held | given;
                        case AND -> held & given;
                        default -> throw new AssertionError("no operation " + operation);
                    };
            after[i] = (byte) result;
            carry = result >> Byte.SIZE;
        }
    }
}
