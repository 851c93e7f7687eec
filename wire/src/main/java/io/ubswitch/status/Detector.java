package io.ubswitch.status;

/** Who notices a fault. Later versions may add values. */
public enum Detector {
    /** The endpoint that posted the request. */
    REQUESTER,
    /** The endpoint that a request was sent to. */
    RESPONDER,
    /** The endpoint that a frame arrived at. */
    RECEIVER,
    /** A switch on the way. */
    SWITCH,
    /** The {@code ubswitch} command, or the daemon that it asked. */
    COMMAND;

    static Detector of(int code) {
        return switch (code >>> 24) {
            case 0x00, 0x02 -> REQUESTER;
            case 0x01 -> SWITCH;
            case 0x03 -> RESPONDER;
            case 0x04 -> RECEIVER;
            case 0x05 -> COMMAND;
            default -> throw new AssertionError("no detector for " + Integer.toHexString(code));
        };
    }
}
