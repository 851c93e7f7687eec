package io.ubswitch.deploy;

import static io.ubswitch.deploy.Responder.MESSAGE_BYTES;
import static io.ubswitch.deploy.Responder.WRITE_BYTES;
import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.lab.DataPattern;
import java.lang.foreign.Arena;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A thread that writes and sends fresh data to a {@link Responder}, reads both back and checks
 * every byte, pass after pass.
 */
final class Traffic {
    private final Jfc completions;
    private final Jetty jetty;
    private final Segment source;
    private final Segment copy;
    private final RemoteSegment remote;
    private final RemoteJetty remoteJetty;
    private final FutureTask<Void> task = new FutureTask<>(this::run);
    private final AtomicInteger passes = new AtomicInteger();
    private volatile boolean isStopping;

    /** Finds the responder, and sends no data yet. */
    Traffic(Context context, int responder) throws Exception {
        completions = context.createJfc();
        jetty = context.jetty(completions).create();
        source = context.register(Arena.ofAuto().allocate(WRITE_BYTES));
        copy = context.register(Arena.ofAuto().allocate(WRITE_BYTES));
        remote = context.importSegment(responder, Responder.NAME, Responder.TOKEN, PATIENCE);
        remoteJetty = context.importJetty(responder, Responder.NAME, Responder.TOKEN, PATIENCE);
    }

    /** The thread ends with {@link #finish}, or when its context closes. */
    Traffic start() {
        Thread.ofPlatform().daemon().name("traffic").start(task);
        return this;
    }

    int passes() {
        return passes.get();
    }

    /** Waits until this many more passes have been verified. */
    void awaitPasses(int more) throws Exception {
        int goal = passes() + more;
        await().atMost(PATIENCE).until(() -> task.isDone() || passes() >= goal);
        if (task.isDone()) {
            task.get();
        }
    }

    /** Ends after the current pass, and throws if any pass failed. */
    void finish() throws Exception {
        isStopping = true;
        task.get();
    }

    private Void run() throws Exception {
        do {
            int pass = passes();
            var pattern = new DataPattern(pass);
            pattern.fill(source.memory(), 0);
            jetty.postWrite(pass, source, 0, remote, 0, WRITE_BYTES);
            complete();
            jetty.postSend(pass, source, 0, MESSAGE_BYTES, remoteJetty);
            complete();
            readBack(pattern, Responder.messageOffset(pass), MESSAGE_BYTES);
            readBack(pattern, 0, WRITE_BYTES);
            passes.incrementAndGet();
        } while (!isStopping);
        return null;
    }

    private void readBack(DataPattern pattern, long offset, long length) throws Exception {
        var bytes = copy.memory().asSlice(0, length).fill((byte) 0);
        jetty.postRead(pattern.pass(), copy, 0, remote, offset, length);
        complete();
        assertThat(pattern.wrongBytes(bytes, 0)).as("wrong bytes of %s", pattern).isZero();
    }

    private void complete() throws Exception {
        var completion = new Completion();
        assertThat(completions.await(completion, PATIENCE)).as("a completion in time").isTrue();
        completion.orThrow();
    }
}
