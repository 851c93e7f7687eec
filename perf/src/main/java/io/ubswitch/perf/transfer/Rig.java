package io.ubswitch.perf.transfer;

import java.io.IOException;

/** One side's share of what a test measures: its memory, and its Jetties or their like. */
interface Rig extends AutoCloseable {
    /** The client's may wait for the server's. */
    static Rig of(Session session, Plan plan, boolean isClient) throws IOException {
        try {
            return switch (plan.benchmark().subject()) {
                case JETTY -> new Workbench(session, plan);
                case RPC -> isClient ? new RpcRig(session, plan) : RpcRig.serve(session, plan);
                case LOAD_STORE -> new LoadStoreRig(session, plan, isClient);
                case CHANNEL -> new ChannelRig(session, plan, isClient);
            };
        } catch (InterruptedException _) {
            throw Session.interrupted();
        }
    }

    /** Prepares a round. Both sides do so before either starts. */
    Meter meter(Round round);

    /** The requests that this side has made in the round. */
    long posted();

    /** Checks the round once both sides are done. */
    long countErrors(long peerRequests);

    @Override
    default void close() throws IOException {}
}
