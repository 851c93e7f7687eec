package io.ubswitch.aeron;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.DriverProxy;
import io.aeron.RethrowingErrorHandler;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.util.ArrayList;
import java.util.List;
import org.agrona.ErrorHandler;
import org.agrona.concurrent.NoOpLock;
import org.agrona.concurrent.status.CountersReader;
import org.jspecify.annotations.Nullable;

/** A connection to one run of a media driver. */
final class Client {
    /** The type of the counter that marks a client as one of ours: "UB". */
    private static final int MARK_TYPE = 0x5542;

    /** A driver shows that it is alive once a second, unless it is told otherwise. */
    private static final long HEARTBEAT_AGE_MS = 3000;

    private final Aeron aeron;
    private final Object generation;
    private final FileLock claim;
    private final Claims claims;

    private Client(Aeron aeron, Object generation, FileLock claim, Claims claims) {
        this.aeron = aeron;
        this.generation = generation;
        this.claim = claim;
        this.claims = claims;
        aeron.asyncAddCounter(MARK_TYPE, mark());
    }

    /**
     * Returns null if no driver is ready.
     *
     * @param beforeUnmapping runs when the client closes, which it may do by itself
     */
    static @Nullable Client connect(
            DriverDirectory directory, Claims claims, ErrorHandler errors, Runnable beforeUnmapping)
            throws IOException {
        Object generation = directory.generation();
        if (generation == null
                || !CommonContext.isDriverActive(
                        directory.aeronDirectory(), HEARTBEAT_AGE_MS, _ -> {})) {
            return null;
        }
        var context =
                new Aeron.Context()
                        .aeronDirectoryName(directory.aeronDirectory().getPath())
                        .clientName("ubswitch")
                        .useConductorAgentInvoker(true)
                        .clientLock(NoOpLock.INSTANCE)
                        .preTouchMappedMemory(true)
                        .resourceLingerDurationNs(MILLISECONDS.toNanos(100))
                        .errorHandler(errors)
                        // What a carrier throws is a bug, which must not end as a warning.
                        .subscriberErrorHandler(RethrowingErrorHandler.INSTANCE)
                        .closeHandler(beforeUnmapping);
        Aeron aeron = Aeron.connect(context);
        FileLock claim = null;
        try {
            claim = claims.claimClient(aeron.clientId());
            return claim == null ? null : new Client(aeron, generation, claim, claims);
        } finally {
            if (claim == null) {
                aeron.close();
            }
        }
    }

    Aeron aeron() {
        return aeron;
    }

    int doWork() {
        return aeron.conductorAgentInvoker().invoke();
    }

    boolean isConnectedTo(@Nullable Object currentGeneration) {
        return !aeron.isClosed() && generation.equals(currentGeneration);
    }

    /**
     * Says goodbye for processes that were killed. The driver would take ten seconds to notice,
     * keep their memory, and hold each sender back for a receiver that never reads again.
     */
    void dismissDeadClients() throws IOException {
        CountersReader counters = aeron.countersReader();
        String mark = mark();
        List<Long> clientIds = new ArrayList<>();
        counters.forEach(
                (int id, String label) -> {
                    if (counters.getCounterTypeId(id) == MARK_TYPE && label.equals(mark)) {
                        clientIds.add(counters.getCounterOwnerId(id));
                    }
                });
        for (long clientId : clientIds) {
            if (claims.isClientDead(clientId)) {
                new DriverProxy(aeron.context().toDriverBuffer(), clientId).clientClose();
            }
        }
    }

    void close() {
        try {
            aeron.close();
        } finally {
            Claims.release(claim);
        }
    }

    private String mark() {
        return "ubswitch client, locked in " + claims.identity();
    }
}
