package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.loadstore.MappedSegment;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.lab.DataPattern;
import io.ubswitch.ports.LazyMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Synchronous loads or stores, between the start of each side's memory. */
final class LoadStoreRig implements Rig {
    private static final String NAME = "ubperf memory";

    private final Session session;
    private final Benchmark benchmark;
    private final boolean isSource;
    private final MemorySegment memory;
    private final MappedSegment peers;
    private MemorySegment data = MemorySegment.NULL;
    private DataPattern pattern = new DataPattern(0);
    private long posted;

    LoadStoreRig(Session session, Plan plan, boolean isClient) throws IOException {
        this.session = session;
        benchmark = plan.benchmark();
        isSource = isClient == (benchmark == Benchmark.STORE_LAT);
        // Bypass reaches only whole blocks, so the memory ends with one.
        int block = Carriage.BYPASS_UNIT;
        memory = new LazyMemory().allocate(Math.ceilDiv(plan.maxBytes(), block) * block);
        session.context().register(memory, Session.TOKEN, Access.READ, Access.WRITE).publish(NAME);
        RemoteSegment remote = session.importSegment(NAME);
        peers =
                plan.carriage().transport() == TransportMode.BYPASS
                        ? MappedSegment.map(session.context(), remote)
                        : MappedSegment.mapOverChannel(session.context(), remote);
    }

    @Override
    public Meter meter(Round round) {
        data = memory.asSlice(0, round.bytes());
        pattern = new DataPattern(round.pass());
        if (isSource) {
            pattern.fill(data, 0);
        }
        posted = 0;
        return new Repeater(
                session, benchmark, round, this::access, Repeater.NOTHING, session::step);
    }

    @Override
    public long posted() {
        return posted;
    }

    @Override
    public long countErrors(long peerRequests) {
        return !isSource && pattern.wrongBytes(data, 0) > 0 ? 1 : 0;
    }

    @Override
    public void close() throws IOException {
        peers.close();
    }

    private void access() throws IOException, InterruptedException {
        posted++;
        if (isSource) {
            peers.put(0, data);
        } else {
            peers.get(0, data);
        }
    }
}
