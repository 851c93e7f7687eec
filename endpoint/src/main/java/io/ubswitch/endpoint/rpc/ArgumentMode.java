package io.ubswitch.endpoint.rpc;

/** Who fetches the arguments that a Request does not carry inline (section 8.5.3). */
public enum ArgumentMode {
    /** The server reads them all before a worker starts: external passing. */
    BY_VALUE,
    /** The worker reads what it wants, when it wants. */
    BY_REFERENCE
}
