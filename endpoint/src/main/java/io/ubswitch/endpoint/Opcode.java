package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.wire.transaction.TaOpcode;

/** The kind of a piece of work. Later versions may add values. */
public enum Opcode {
    /** Copies local memory to a peer's segment, in any of its forms. */
    WRITE,
    /** Copies from a peer's segment to local memory. */
    READ,
    /** Sends a message to a peer's Jetty. */
    SEND,
    /** Takes a message from a peer. */
    RECEIVE,
    /**
     * A receive that a peer's Write with an immediate value has used up. Its buffer is untouched.
     */
    RECEIVE_OF_WRITE,
    /** A receive that has taken a Management message. */
    RECEIVE_OF_MANAGEMENT,
    /** Changes a word of a peer's segment in one step. */
    ATOMIC,
    /** Tells a peer that a Read will follow. */
    PREFETCH,
    /** Sends a Management message. */
    MANAGEMENT;

    static Opcode of(Work work) {
        return switch (work.opcode) {
            case Work.RECEIVE ->
                    switch (work.arrivedOpcode) {
                        case TaOpcode.WRITE_WITH_IMMEDIATE -> RECEIVE_OF_WRITE;
                        case TaOpcode.MANAGEMENT -> RECEIVE_OF_MANAGEMENT;
                        default -> RECEIVE;
                    };
            case TaOpcode.READ -> READ;
            case TaOpcode.SEND, TaOpcode.SEND_WITH_IMMEDIATE -> SEND;
            case TaOpcode.PREFETCH_TGT -> PREFETCH;
            case TaOpcode.MANAGEMENT -> MANAGEMENT;
            default -> TaOpcode.isAtomic(work.opcode) ? ATOMIC : WRITE;
        };
    }
}
