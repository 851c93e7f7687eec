package io.ubswitch.cli.demo;

import static io.ubswitch.cli.demo.Target.PATIENCE;
import static io.ubswitch.cli.demo.Target.TOKEN;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.lab.DataPattern;
import io.ubswitch.lab.Lab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** Endpoint a: writes blocks to the target, reads them back, and sends others as messages. */
final class Initiator {
    private static final Duration GLANCE_INTERVAL = Duration.ofMillis(250);
    private static final long LONGEST_TIMING_NS = 250_000_000;
    private static final int UNTIMED_DEPTH = 64;

    private final Lab lab;
    private final Jfc completions;
    private final Completion completion = new Completion();
    private final Jetty jetty;
    private final Segment outgoing;
    private final Segment readBack;
    private final Segment order;
    private final Segment answer;
    private final RemoteSegment targetMemory;
    private final RemoteJetty targetMessages;
    private final RemoteJetty targetOrders;
    private final long[] postedAtNs = new long[Target.MAX_BLOCKS];
    private int pass;

    Initiator(Lab lab, Context context, int targetCna) throws IOException, InterruptedException {
        this.lab = lab;
        Arena arena = Arena.ofAuto();
        outgoing = context.register(arena.allocate(Target.MEMORY_BYTES));
        readBack = context.register(arena.allocate(Target.MEMORY_BYTES));
        order = context.register(arena.allocate(Order.BYTES));
        answer = context.register(arena.allocate(JAVA_LONG));
        completions = context.createJfc();
        jetty = context.jetty(completions).token(TOKEN).create().publish(Target.ORDERS);
        targetMemory = context.importSegment(targetCna, Target.DATA, TOKEN, PATIENCE);
        targetMessages = context.importJetty(targetCna, Target.DATA, TOKEN, PATIENCE);
        targetOrders = context.importJetty(targetCna, Target.ORDERS, TOKEN, PATIENCE);
    }

    /** The scores of Write, Read and Send, in that order. */
    Map<Opcode, Score> run(Series series) throws IOException, InterruptedException {
        var write = new Score();
        var read = new Score();
        var send = new Score();
        var scores =
                new EnumMap<>(Map.of(Opcode.WRITE, write, Opcode.READ, read, Opcode.SEND, send));
        for (int done = 0; done < series.warmUpPasses() + series.timedPasses(); done++) {
            if (done == series.warmUpPasses()) {
                scores.values().forEach(Score::restartClock);
            }
            int bytes = series.passBytes();
            DataPattern written = fillWithNewPattern(bytes);
            move(Opcode.WRITE, series, write);
            write.addCheck(bytes, ask(Order.Kind.CHECK, series));

            move(Opcode.READ, series, read);
            read.addCheck(bytes, written.wrongBytes(readBack.memory().asSlice(0, bytes), 0));

            fillWithNewPattern(bytes);
            ask(Order.Kind.EXPECT_MESSAGES, series);
            move(Opcode.SEND, series, send);
            send.addCheck(bytes, ask(Order.Kind.CHECK, series));
        }
        return scores;
    }

    private DataPattern fillWithNewPattern(int bytes) {
        var pattern = new DataPattern(++pass);
        pattern.fill(outgoing.memory().asSlice(0, bytes), 0);
        return pattern;
    }

    /** On a busy machine, one block at a time would take minutes. So only the first are timed. */
    private void move(Opcode operation, Series series, Score score)
            throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        int timed = series.blocks();
        int posted = 0;
        for (int completed = 0; completed < timed; completed++) {
            while (posted < Math.min(timed, completed + series.depth())) {
                post(operation, posted++, series.blockBytes());
            }
            awaitCompletion();
            long nowNs = System.nanoTime();
            score.addLatency(nowNs - postedAtNs[(int) completion.id()]);
            if (nowNs - startNs > LONGEST_TIMING_NS) {
                timed = posted;
            }
        }
        score.addTime((long) timed * series.blockBytes(), System.nanoTime() - startNs);
        moveUntimed(operation, series, timed);
    }

    private void moveUntimed(Opcode operation, Series series, int firstBlock)
            throws IOException, InterruptedException {
        int posted = firstBlock;
        for (int completed = firstBlock; completed < series.blocks(); completed++) {
            while (posted < Math.min(series.blocks(), completed + UNTIMED_DEPTH)) {
                post(operation, posted++, series.blockBytes());
            }
            awaitCompletion();
        }
    }

    private void post(Opcode operation, int block, long bytes) {
        long at = block * bytes;
        postedAtNs[block] = System.nanoTime();
        switch (operation) {
            case WRITE -> jetty.postWrite(block, outgoing, at, targetMemory, at, bytes);
            case READ -> jetty.postRead(block, readBack, at, targetMemory, at, bytes);
            default -> jetty.postSend(block, outgoing, at, bytes, targetMessages);
        }
    }

    private long ask(Order.Kind kind, Series series) throws IOException, InterruptedException {
        new Order(kind, pass, series.blockBytes(), series.blocks()).write(order.memory());
        jetty.postReceive(0, answer, 0, Long.BYTES);
        jetty.postSend(0, order, 0, Order.BYTES, targetOrders);
        awaitCompletion();
        awaitCompletion();
        return answer.memory().get(JAVA_LONG, 0);
    }

    /** Gives up at once if the switch or the target has died. */
    private void awaitCompletion() throws IOException, InterruptedException {
        for (int glances = 1; !completions.await(completion, GLANCE_INTERVAL); glances++) {
            if (lab.hasFailedChild() || glances >= PATIENCE.dividedBy(GLANCE_INTERVAL)) {
                throw new IOException("endpoint b stopped answering");
            }
        }
        completion.orThrow();
    }
}
