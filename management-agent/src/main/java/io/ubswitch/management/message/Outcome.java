package io.ubswitch.management.message;

/** The statuses of a reply that this project's nodes give (§10.4.3.1). */
public final class Outcome {
    public static final int SUCCESS = 0;
    public static final int NOT_AUTHORISED = 1;
    public static final int NO_SUCH_TARGET = 2;
    public static final int BAD_CODE = 3;
    public static final int BAD_LENGTH = 4;
    public static final int OUT_OF_RESOURCES = 0x20;
    public static final int PERMISSION_LACKING = 0x21;
    public static final int BAD_PARAMETER = 0x26;

    private Outcome() {}
}
