package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.channel.ChannelBuilder;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.endpoint.channel.Receipt;
import io.ubswitch.endpoint.channel.ReceiveMapping;
import io.ubswitch.endpoint.channel.TransmitMapping;
import io.ubswitch.lab.DataPattern;
import io.ubswitch.ports.LazyMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * A Memory Channel of two members, with pages for each direction. A message for latency is its data
 * and then a flag that numbers it; one for bandwidth is data alone.
 */
final class ChannelRig implements Rig {
    static final int FLAG_BYTES = Long.BYTES;

    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Session session;
    private final Benchmark benchmark;
    private final MemoryChannel channel;
    private final ReceiveMapping in;
    private final TransmitMapping out;
    private final MemorySegment source;
    private MemorySegment data = MemorySegment.NULL;
    private DataPattern pattern = new DataPattern(0);
    private long number;
    private long posted;

    ChannelRig(Session session, Plan plan, boolean isClient)
            throws IOException, InterruptedException {
        this.session = session;
        benchmark = plan.benchmark();
        ChannelBuilder builder = MemoryChannel.builder(session.context(), "ubperf");
        channel = isClient ? builder.join(session.peerCna(), PATIENCE) : builder.create();
        int pages = (int) Math.ceilDiv(FLAG_BYTES + plan.maxBytes(), MemoryChannel.PAGE_BYTES);
        in = channel.receive(isClient ? pages : 0, pages);
        out = channel.transmit(isClient ? 0 : pages, pages);
        source = new LazyMemory().allocate(plan.maxBytes());
        session.whileWaiting(channel::poll);
    }

    @Override
    public Meter meter(Round round) {
        data = source.asSlice(0, round.bytes() - (benchmark.isLatency() ? FLAG_BYTES : 0));
        pattern = new DataPattern(round.pass());
        pattern.fill(data, 0);
        posted = 0;
        return benchmark.isLatency()
                ? new Repeater(session, benchmark, round, this::ping, Repeater.NOTHING, this::pong)
                : new Repeater(session, benchmark, round, this::put, this::awaitAll, session::step);
    }

    @Override
    public long posted() {
        return posted;
    }

    @Override
    public long countErrors(long peerRequests) {
        MemorySegment received = in.memory().asSlice(FLAG_BYTES, data.byteSize());
        return peerRequests > 0 && pattern.wrongBytes(received, 0) > 0 ? 1 : 0;
    }

    @Override
    public void close() {
        session.whileWaiting(() -> false);
        channel.close();
    }

    private void put() throws IOException, InterruptedException {
        posted++;
        if (data.byteSize() > 0) {
            out.put(FLAG_BYTES, data);
        }
    }

    private void awaitAll() throws IOException, InterruptedException {
        if (!channel.awaitAllReceived(PATIENCE).map(Receipt::isComplete).orElse(false)) {
            throw new IOException("the test failed: the other member did not receive the puts");
        }
    }

    private void ping() throws IOException, InterruptedException {
        sendNext();
        while (in.getLong(0) != number) {
            session.step();
        }
    }

    private void pong() throws IOException, InterruptedException {
        if (in.getLong(0) == number) {
            session.step();
        } else {
            sendNext();
        }
    }

    private void sendNext() throws IOException, InterruptedException {
        put();
        out.putLong(0, ++number);
        channel.flush();
    }
}
