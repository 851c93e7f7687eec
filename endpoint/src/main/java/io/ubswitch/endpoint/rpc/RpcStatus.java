package io.ubswitch.endpoint.rpc;

/** The status of a Response (Appendix H.3), in the order of its codes. */
public enum RpcStatus {
    /** The method returned a result. */
    SUCCESS,
    /** The method threw, or the server is full, is closing, or could not read the arguments. */
    REFUSED,
    /** The server has no such method. */
    UNKNOWN_FUNCTION,
    /** The arguments are longer than the server takes. */
    ARGUMENT_BUFFER_TOO_SMALL,
    /** The deadline passed. */
    TIMEOUT,
    /** A message had another version of the protocol. */
    WRONG_VERSION,
    /** A message was malformed. */
    BAD_HEADER;

    /** Its value on the wire. */
    int code() {
        return ordinal();
    }
}
