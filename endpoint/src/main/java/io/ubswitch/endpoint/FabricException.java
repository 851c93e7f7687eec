package io.ubswitch.endpoint;

import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.Serial;

/** A failure on the fabric. Its message names the peer, the cause and the remedy. */
public final class FabricException extends IOException {
    @Serial private static final long serialVersionUID = 1;

    private final Syndrome syndrome;
    private final int peerCna;

    /** Makes one, as a library on top of Jetties does. */
    public FabricException(String message, Syndrome syndrome, int peerCna) {
        super(message);
        this.syndrome = syndrome;
        this.peerCna = peerCna;
    }

    /** The coarse result, to branch on. */
    public Status status() {
        return syndrome.status();
    }

    /** The exact cause. */
    public Syndrome syndrome() {
        return syndrome;
    }

    /** The CNA of the peer, or 0 for a receive that no message had reached. */
    public int peerCna() {
        return peerCna;
    }
}
