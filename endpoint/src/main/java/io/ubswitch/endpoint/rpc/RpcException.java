package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.FabricException;
import java.io.IOException;
import java.io.Serial;

/**
 * A call ended with a status other than success. A server that cannot be reached gives a {@link
 * FabricException} instead.
 */
public final class RpcException extends IOException {
    @Serial private static final long serialVersionUID = 1;

    private final RpcStatus status;
    private final String reason;
    private final boolean mayHaveRun;

    RpcException(RpcStatus status, String reason, boolean mayHaveRun) {
        super(status + ": " + reason);
        this.status = status;
        this.reason = reason;
        this.mayHaveRun = mayHaveRun;
    }

    /** The result, to branch on. */
    public RpcStatus status() {
        return status;
    }

    /** The cause in words. If the method threw, this is its exception's class and message. */
    public String reason() {
        return reason;
    }

    /** False if the method surely never started, so that calling again cannot run it twice. */
    public boolean mayHaveRun() {
        return mayHaveRun;
    }
}
