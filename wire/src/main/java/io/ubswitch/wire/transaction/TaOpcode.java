package io.ubswitch.wire.transaction;

import java.util.Map;

/** The values of TAOpcode (sections 7.2.1 and 7.2.2). */
public final class TaOpcode {
    public static final int SEND = 0x00;
    public static final int SEND_WITH_IMMEDIATE = 0x01;
    public static final int WRITE = 0x03;
    public static final int WRITE_WITH_IMMEDIATE = 0x04;
    public static final int WRITE_WITH_NOTIFY = 0x05;
    public static final int READ = 0x06;
    public static final int ATOMIC_COMPARE_SWAP = 0x07;
    public static final int ATOMIC_SWAP = 0x08;
    public static final int ATOMIC_STORE = 0x09;
    public static final int ATOMIC_LOAD = 0x0A;
    public static final int ATOMIC_FETCH_ADD = 0x0B;
    public static final int ATOMIC_FETCH_SUB = 0x0C;
    public static final int ATOMIC_FETCH_AND = 0x0D;
    public static final int ATOMIC_FETCH_OR = 0x0E;
    public static final int ATOMIC_FETCH_XOR = 0x0F;
    public static final int MANAGEMENT = 0x10;
    public static final int TAACK = 0x11;
    public static final int READ_RESPONSE = 0x12;
    public static final int ATOMIC_RESPONSE = 0x13;
    public static final int WRITE_WITH_BE = 0x14;
    public static final int PREFETCH_TGT = 0x15;
    public static final int WRITEBACK = 0x17;
    public static final int WRITEBACK_WITH_BE = 0x18;

    static final Map<Integer, String> NAMES =
            Map.ofEntries(
                    Map.entry(SEND, "Send"),
                    Map.entry(SEND_WITH_IMMEDIATE, "Send_with_immediate"),
                    Map.entry(WRITE, "Write"),
                    Map.entry(WRITE_WITH_IMMEDIATE, "Write_with_immediate"),
                    Map.entry(WRITE_WITH_NOTIFY, "Write_with_notify"),
                    Map.entry(READ, "Read"),
                    Map.entry(ATOMIC_COMPARE_SWAP, "Atomic_compare_swap"),
                    Map.entry(ATOMIC_SWAP, "Atomic_swap"),
                    Map.entry(ATOMIC_STORE, "Atomic_store"),
                    Map.entry(ATOMIC_LOAD, "Atomic_load"),
                    Map.entry(ATOMIC_FETCH_ADD, "Atomic_fetch_add"),
                    Map.entry(ATOMIC_FETCH_SUB, "Atomic_fetch_sub"),
                    Map.entry(ATOMIC_FETCH_AND, "Atomic_fetch_and"),
                    Map.entry(ATOMIC_FETCH_OR, "Atomic_fetch_or"),
                    Map.entry(ATOMIC_FETCH_XOR, "Atomic_fetch_xor"),
                    Map.entry(MANAGEMENT, "Management"),
                    Map.entry(TAACK, "TAACK"),
                    Map.entry(READ_RESPONSE, "Read_response"),
                    Map.entry(ATOMIC_RESPONSE, "Atomic_response"),
                    Map.entry(WRITE_WITH_BE, "Write_with_be"),
                    Map.entry(PREFETCH_TGT, "Prefetch_tgt"),
                    Map.entry(WRITEBACK, "Writeback"),
                    Map.entry(WRITEBACK_WITH_BE, "Writeback_with_be"));

    private TaOpcode() {}

    /** Whether the opcode starts an ATAH rather than a BTAH. */
    public static boolean isResponse(int opcode) {
        return opcode >= TAACK && opcode <= ATOMIC_RESPONSE;
    }

    public static boolean isAtomic(int opcode) {
        return opcode >= ATOMIC_COMPARE_SWAP && opcode <= ATOMIC_FETCH_XOR;
    }

    /** Whether the request takes a receive buffer at its target. */
    public static boolean isMessage(int opcode) {
        return opcode == SEND || opcode == SEND_WITH_IMMEDIATE || opcode == WRITE_WITH_IMMEDIATE;
    }

    /** Whether the request is a Read or an atomic, which have responses of their own. */
    public static boolean fetches(int opcode) {
        return opcode == READ || isAtomic(opcode);
    }

    public static boolean hasByteEnables(int opcode) {
        return opcode == WRITE_WITH_BE || opcode == WRITEBACK_WITH_BE;
    }

    public static int responseTo(int opcode) {
        if (opcode == READ) {
            return READ_RESPONSE;
        }
        return isAtomic(opcode) ? ATOMIC_RESPONSE : TAACK;
    }

    /** The specification's name. */
    public static String nameOf(int opcode) {
        return NAMES.getOrDefault(opcode, "opcode " + opcode);
    }
}
