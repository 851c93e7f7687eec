package io.ubswitch.perf.soak.layers;

import io.ubswitch.endpoint.Context;
import java.io.IOException;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * Something that is built on Jetties. One host serves it for all its life, and the others visit
 * that one. Servers have threads, which would take the driving away from a caller-driven host.
 */
public interface Layer {
    /** The host that serves. It has an agent. */
    int SERVER = 1;

    static List<Layer> all() {
        return List.of(new Calls(), new Streams(), new Accesses(), new Puts());
    }

    /** The kind under which its operations count. */
    String label();

    /** Returns a count of what it holds for visitors, which is 0 at rest. */
    IntSupplier serve(Context context, int token, int hosts)
            throws IOException, InterruptedException;

    /** Opens it, verifies a few operations, and closes it. */
    void visit(Visit visit) throws IOException, InterruptedException, Visit.Wrong;

    /** Whether RTP carries all of a visit, so that loss is no excuse. */
    default boolean isRtp(Visit visit) {
        return true;
    }
}
