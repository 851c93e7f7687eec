package io.ubswitch.endpoint;

import io.ubswitch.wire.transaction.TaOpcode;

/**
 * What an atomic does to a little-endian integer in a peer's memory (section 7.4.2.3). Each returns
 * the value from before, except those whose names begin with STORE. Arithmetic wraps.
 */
public enum Atomic {
    /** Stores the first operand if memory equals the second. */
    COMPARE_SWAP(TaOpcode.ATOMIC_COMPARE_SWAP, 0),
    /** Stores the operand. */
    SWAP(TaOpcode.ATOMIC_SWAP, 0),
    /** Adds the operand. */
    FETCH_ADD(TaOpcode.ATOMIC_FETCH_ADD, 0),
    /** Subtracts the operand. */
    FETCH_SUB(TaOpcode.ATOMIC_FETCH_SUB, 0),
    /** Keeps only the operand's bits. */
    FETCH_AND(TaOpcode.ATOMIC_FETCH_AND, 0),
    /** Sets the operand's bits. */
    FETCH_OR(TaOpcode.ATOMIC_FETCH_OR, 0),
    /** Flips the operand's bits. */
    FETCH_XOR(TaOpcode.ATOMIC_FETCH_XOR, 0),
    /** Atomic_load that adds the operand. */
    LOAD_ADD(TaOpcode.ATOMIC_LOAD, 0),
    /** Atomic_load that clears the operand's bits. */
    LOAD_CLEAR(TaOpcode.ATOMIC_LOAD, 1),
    /** Atomic_load that flips the operand's bits. */
    LOAD_XOR(TaOpcode.ATOMIC_LOAD, 2),
    /** Atomic_load that sets the operand's bits. */
    LOAD_SET(TaOpcode.ATOMIC_LOAD, 3),
    /** Atomic_load that keeps the greater, signed. */
    LOAD_SIGNED_MAX(TaOpcode.ATOMIC_LOAD, 4),
    /** Atomic_load that keeps the lesser, signed. */
    LOAD_SIGNED_MIN(TaOpcode.ATOMIC_LOAD, 5),
    /** Atomic_load that keeps the greater, unsigned. */
    LOAD_UNSIGNED_MAX(TaOpcode.ATOMIC_LOAD, 6),
    /** Atomic_load that keeps the lesser, unsigned. */
    LOAD_UNSIGNED_MIN(TaOpcode.ATOMIC_LOAD, 7),
    /** Atomic_store that adds the operand. */
    STORE_ADD(TaOpcode.ATOMIC_STORE, 0),
    /** Atomic_store that clears the operand's bits. */
    STORE_CLEAR(TaOpcode.ATOMIC_STORE, 1),
    /** Atomic_store that flips the operand's bits. */
    STORE_XOR(TaOpcode.ATOMIC_STORE, 2),
    /** Atomic_store that sets the operand's bits. */
    STORE_SET(TaOpcode.ATOMIC_STORE, 3),
    /** Atomic_store that keeps the greater, signed. */
    STORE_SIGNED_MAX(TaOpcode.ATOMIC_STORE, 4),
    /** Atomic_store that keeps the lesser, signed. */
    STORE_SIGNED_MIN(TaOpcode.ATOMIC_STORE, 5),
    /** Atomic_store that keeps the greater, unsigned. */
    STORE_UNSIGNED_MAX(TaOpcode.ATOMIC_STORE, 6),
    /** Atomic_store that keeps the lesser, unsigned. */
    STORE_UNSIGNED_MIN(TaOpcode.ATOMIC_STORE, 7);

    final int opcode;
    final int subOperation;

    Atomic(int opcode, int subOperation) {
        this.opcode = opcode;
        this.subOperation = subOperation;
    }
}
