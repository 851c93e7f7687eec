package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.Counter;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.ports.Spinner;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One side's talk with the other, over the fabric under test. All waiting is done in {@link #step},
 * which probes the peer, so that no wait outlives it. The context is caller-driven.
 */
final class Session {
    /** Something else that needs turns. */
    interface Background {
        /** Returns whether it had anything to do. */
        boolean poll() throws IOException;
    }

    /** The benchmark guards nothing: whoever can reach it may use it. */
    static final int TOKEN = 0;

    /** The number is the protocol's version. */
    private static final String NAME = "ubperf/1";

    private static final Duration FIND_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration PEER_TIMEOUT = Duration.ofSeconds(6);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(250);
    private static final long PROBE_INTERVAL_NS = PROBE_INTERVAL.toNanos();
    private static final long DOZE_NS = 5_000_000;
    private static final int PROBE = 1;
    private static final int MESSAGE = 2;

    private final Context context;
    private final boolean sleeps;
    private final Spinner spinner = new Spinner();
    private final Jfc completions;
    private final Completion completion = new Completion();
    private final Jetty control;
    private final Segment inbox;
    private final Segment outbox;
    private final Segment probed;
    private final Queue<Message> messages = new ArrayDeque<>();

    private Consumer<Completion> onData = _ -> {};
    private Background background = () -> false;
    private int peerCna;
    private @Nullable RemoteJetty peerControl;
    private @Nullable RemoteSegment peerProbed;
    private boolean isSending;
    private boolean isProbing;
    private long lastProbeNs = System.nanoTime();
    private long framesSeen;
    private long failedCompletions;

    /** If it sleeps, it waits in the kernel; otherwise it polls and yields. */
    Session(Context context, boolean sleeps) {
        this.context = context;
        this.sleeps = sleeps;
        Arena arena = Arena.ofAuto();
        completions = context.createJfc();
        inbox = context.register(arena.allocate(Message.MAX_BYTES));
        outbox = context.register(arena.allocate(Message.MAX_BYTES));
        probed = context.register(arena.allocate(1), TOKEN, Access.READ).publish(NAME);
        control = context.jetty(completions).create();
        control.postReceive(MESSAGE, inbox, 0, Message.MAX_BYTES);
        control.publish(NAME);
    }

    static Context openContext(ContextBuilder place) throws IOException {
        return place.callerDriven(true).gathersAnswers(true).peerTimeout(PEER_TIMEOUT).open();
    }

    Context context() {
        return context;
    }

    /** Starts a Jetty whose completions go to the listener. */
    JettyBuilder jetty() {
        return context.jetty(completions);
    }

    void listen(Consumer<Completion> listener) {
        onData = listener;
    }

    void whileWaiting(Background other) {
        background = other;
    }

    int peerCna() {
        return peerCna;
    }

    void connect(int cna) throws IOException {
        peerCna = cna;
        peerControl = importJetty(NAME);
        peerProbed = importSegment(NAME);
    }

    /** Sleeps until a client's first message has arrived, and connects to that client. */
    void accept() throws IOException {
        while (messages.isEmpty()) {
            step(true, PROBE_INTERVAL_NS);
        }
        connect(peerCna);
    }

    RemoteJetty importJetty(String name) throws IOException {
        try {
            return context.importJetty(peerCna, name, TOKEN, FIND_TIMEOUT);
        } catch (InterruptedException _) {
            throw interrupted();
        }
    }

    RemoteSegment importSegment(String name) throws IOException {
        try {
            return context.importSegment(peerCna, name, TOKEN, FIND_TIMEOUT);
        } catch (InterruptedException _) {
            throw interrupted();
        }
    }

    /** Returns once the peer has the message. */
    void send(Message.Kind kind, long... fields) throws IOException {
        if (peerControl == null) {
            throw new IllegalStateException("not connected");
        }
        long length = Message.write(outbox.memory(), kind, fields);
        control.postSend(MESSAGE, outbox, 0, length, peerControl);
        isSending = true;
        while (isSending) {
            step();
        }
    }

    boolean hasMessage() {
        return !messages.isEmpty();
    }

    Message receive() throws IOException {
        while (messages.isEmpty()) {
            step();
        }
        return messages.remove();
    }

    /** Handles one completion, or what has arrived; rests if there is neither. */
    void step() throws IOException {
        step(sleeps, PROBE_INTERVAL_NS);
    }

    /** As {@link #step()}, but sleeps no longer than this. */
    void step(long longestSleepNs) throws IOException {
        step(sleeps, longestSleepNs);
    }

    /** As {@link #step()}, but leaves the context to other threads for most of the time. */
    void doze() throws IOException {
        if (completions.poll(completion)) {
            dispatch();
        } else if (!probe()) {
            LockSupport.parkNanos(DOZE_NS);
        }
    }

    long failedCompletions() {
        return failedCompletions;
    }

    private void step(boolean maySleep, long longestSleepNs) throws IOException {
        if (background.poll()) {
            return;
        }
        if (completions.poll(completion)) {
            dispatch();
            return;
        }
        long frames = context.count(Counter.FRAMES_RECEIVED);
        if (frames != framesSeen) {
            framesSeen = frames;
        } else if (!probe()) {
            rest(maySleep, longestSleepNs);
        }
    }

    private void dispatch() throws IOException {
        if (!completion.isSuccess()) {
            throw failure();
        } else if (completion.jettyId() != control.id()) {
            onData.accept(completion);
        } else if (completion.opcode() == Opcode.RECEIVE) {
            onMessage();
        } else if (completion.id() == PROBE) {
            isProbing = false;
        } else {
            isSending = false;
        }
    }

    /** A second client gets no answer, and fails when this side ends. */
    private void onMessage() {
        if (peerCna == 0) {
            peerCna = completion.peerCna();
        }
        if (completion.peerCna() == peerCna) {
            messages.add(new Message(inbox.memory().asSlice(0, completion.length())));
        }
        control.postReceive(MESSAGE, inbox, 0, Message.MAX_BYTES);
    }

    /** Counts the work that failed along with the first, which names the cause. */
    private IOException failure() {
        var first = new IOException("the test failed: " + completion);
        do {
            failedCompletions += completion.isSuccess() ? 0 : 1;
        } while (completions.poll(completion));
        return first;
    }

    /** A side that only waits has no work that a dead peer would fail, so it makes some. */
    private boolean probe() {
        long nowNs = System.nanoTime();
        if (peerProbed == null || isProbing || nowNs - lastProbeNs < PROBE_INTERVAL_NS) {
            return false;
        }
        control.postRead(PROBE, probed, 0, peerProbed, 0, 1);
        isProbing = true;
        lastProbeNs = nowNs;
        return true;
    }

    private void rest(boolean maySleep, long longestSleepNs) throws IOException {
        if (!maySleep) {
            spinner.pause();
            return;
        }
        try {
            context.progress(
                    longestSleepNs >= PROBE_INTERVAL_NS
                            ? PROBE_INTERVAL
                            : Duration.ofNanos(Math.max(0, longestSleepNs)));
        } catch (InterruptedException _) {
            throw interrupted();
        }
    }

    static IOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }
}
