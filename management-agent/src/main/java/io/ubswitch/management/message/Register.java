package io.ubswitch.management.message;

/** The word addresses of the CFG0 registers that this project's nodes have (§D.1). */
public final class Register {
    /** {@code entities:16 ports:16}. */
    public static final int COUNTS = 0x01;

    /** The first of four words, the lowest first; likewise the two EIDs. */
    public static final int GUID = 0x0E;

    public static final int EID = 0x12;
    public static final int MANAGER_EID = 0x16;
    public static final int PRIMARY_CNA = 0x1A;
    public static final int UPI = 0x1F;
    public static final int MANAGER_CNA = 0x26;

    private Register() {}
}
