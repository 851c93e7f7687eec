package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.lab.DataPattern;
import io.ubswitch.ports.LazyMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * One side's memory and Jetties. As in perftest, every message of a round goes from the start of
 * one side's source to the start of the other's sink. Requests take the Jetties in turn.
 */
final class Workbench implements Rig {
    /** The context gets a turn after this much filling or checking, or it would seem dead. */
    private static final long CHUNK_BYTES = 1 << 20;

    private static final ValueLayout.OfLong WORD =
            ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final String SOURCE = "source";
    private static final String SINK = "sink";

    private final Session session;
    private final Context context;
    private final Plan plan;
    private final Opcode opcode;
    private final Segment source;
    private final Segment sink;
    private final RemoteSegment peerSource;
    private final RemoteSegment peerSink;
    private final Jetty[] jetties;
    private final RemoteJetty[] peerJetties;
    private final long[] completedOn;

    private long bytes;
    private DataPattern pattern = new DataPattern(0);
    private long posted;
    private long completed;
    private long received;
    private long wrongLengths;

    /** Returns once the peer has made its own. */
    Workbench(Session session, Plan plan) throws IOException {
        this.session = session;
        this.plan = plan;
        context = session.context();
        opcode = plan.benchmark().opcode();
        source = register(Access.READ).publish(SOURCE);
        sink = register(opcode == Opcode.ATOMIC ? Access.ATOMIC : Access.WRITE).publish(SINK);
        completedOn = new long[plan.jetties()];
        jetties = new Jetty[plan.jetties()];
        Arrays.setAll(jetties, index -> createJetty(session, index));
        session.listen(this::onCompletion);

        peerSource = session.importSegment(SOURCE);
        peerSink = session.importSegment(SINK);
        peerJetties = new RemoteJetty[jetties.length];
        for (int index = 0; index < jetties.length; index++) {
            peerJetties[index] = session.importJetty(jettyName(index));
        }
    }

    @Override
    public Meter meter(Round round) {
        prepare(round);
        return plan.benchmark().isLatency()
                ? new PingPong(session, this, plan.benchmark(), round)
                : new Streamer(session, this, plan, round);
    }

    /** Fills the source with the round's data, and starts counting again. */
    void prepare(Round round) {
        bytes = round.bytes();
        pattern = new DataPattern(round.pass());
        for (long at = 0; at < bytes; at += CHUNK_BYTES) {
            pattern.fill(source.memory().asSlice(at, Math.min(CHUNK_BYTES, bytes - at)), at);
            context.progress();
        }
        if (opcode == Opcode.ATOMIC) {
            sink.memory().fill((byte) 0);
        }
        Arrays.fill(completedOn, 0);
        posted = 0;
        completed = 0;
        received = 0;
        wrongLengths = 0;
    }

    /** Posts the next request. One without a completion is counted with the next on its Jetty. */
    void post(boolean wantsCompletion) {
        int index = (int) (posted % jetties.length);
        int flags = wantsCompletion ? 0 : Jetty.NO_COMPLETION;
        Jetty jetty = jetties[index];
        switch (opcode) {
            case WRITE -> jetty.postWrite(posted, source, 0, peerSink, 0, bytes, flags);
            case READ -> jetty.postRead(posted, sink, 0, peerSource, 0, bytes, flags);
            case ATOMIC -> postAtomic(jetty, flags);
            default -> jetty.postSend(posted, source, 0, bytes, peerJetties[index], flags);
        }
        posted++;
    }

    /** Whether this many more requests leave no Jetty with more than {@code depth} outstanding. */
    boolean hasRoom(int count, int depth) {
        long end = posted + count;
        for (long request = Math.max(posted, end - jetties.length); request < end; request++) {
            if (request / jetties.length - completedOn[(int) (request % jetties.length)] >= depth) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long posted() {
        return posted;
    }

    long completed() {
        return completed;
    }

    long received() {
        return received;
    }

    MemorySegment sourceMemory() {
        return source.memory();
    }

    MemorySegment sinkMemory() {
        return sink.memory();
    }

    /** An error is a message that is missing or has the wrong length, or wrong data in the sink. */
    @Override
    public long countErrors(long peerRequests) {
        if (opcode == Opcode.ATOMIC) {
            return wrongLengths + (isCountRight(peerRequests) ? 0 : 1);
        }
        long missing = opcode == Opcode.SEND ? Math.abs(peerRequests - received) : 0;
        boolean tookData = (opcode == Opcode.READ ? posted : peerRequests) > 0;
        return missing + wrongLengths + (tookData && !isSinkRight() ? 1 : 0);
    }

    /** Either kind counts the peer's word up by one. */
    private void postAtomic(Jetty jetty, int flags) {
        if (plan.carriage().swaps()) {
            jetty.postCompareSwap(posted, source, 0, peerSink, 0, posted, posted + 1, flags);
        } else {
            jetty.postFetchAdd(posted, source, 0, peerSink, 0, 1, flags);
        }
    }

    /** A swap that overtakes another finds the wrong value, and so do all after it. */
    private boolean isCountRight(long peerRequests) {
        long count = sink.memory().get(WORD, 0);
        boolean mayOvertake = plan.jetties() > 1 || plan.carriage().channels() > 1;
        return count == peerRequests
                || (plan.carriage().swaps() && mayOvertake && count > 0 && count < peerRequests);
    }

    private boolean isSinkRight() {
        long end = plan.benchmark() == Benchmark.WRITE_LAT ? bytes - PingPong.FLAG_BYTES : bytes;
        for (long at = 0; at < end; at += CHUNK_BYTES) {
            MemorySegment chunk = sink.memory().asSlice(at, Math.min(CHUNK_BYTES, end - at));
            if (pattern.wrongBytes(chunk, at) > 0) {
                return false;
            }
            context.progress();
        }
        return true;
    }

    private void onCompletion(Completion completion) {
        if (completion.length() != bytes) {
            wrongLengths++;
        }
        int index = (int) (completion.id() % jetties.length);
        if (completion.opcode() == Opcode.RECEIVE) {
            received++;
            jetties[index].postReceive(index, sink, 0, sink.length());
        } else {
            long done = completion.id() / jetties.length + 1;
            completed += done - completedOn[index];
            completedOn[index] = done;
        }
    }

    private Segment register(Access access) {
        return context.register(new LazyMemory().allocate(plan.maxBytes()), Session.TOKEN, access);
    }

    /** A sender can refill its queue before the receiver has posted its buffers again. */
    private Jetty createJetty(Session session, int index) {
        int receives = 2 * plan.maxDepth();
        Jetty jetty =
                plan.carriage()
                        .applyTo(session.jetty())
                        .sendDepth(plan.maxDepth())
                        .receiveDepth(receives)
                        .create();
        for (int receive = 0; opcode == Opcode.SEND && receive < receives; receive++) {
            jetty.postReceive(index, sink, 0, sink.length());
        }
        return jetty.publish(jettyName(index));
    }

    private static String jettyName(int index) {
        return "data " + index;
    }
}
