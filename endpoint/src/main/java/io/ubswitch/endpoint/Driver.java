package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.ports.Idler;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares a station among threads. One at a time is the runner, which loops and sleeps on the
 * socket: the agent if there is one, or else the first caller that waits. Other waiting threads
 * park until their condition holds.
 */
final class Driver {
    /** A runner's sleep cannot be interrupted, so it looks up this often. */
    private static final long LONGEST_SLEEP_NS = 100_000_000;

    /** How long a caller may go on taking completions before the socket gets a turn. */
    private static final long LONGEST_NEGLECT_NS = 1_000_000;

    private static final long CLOSE_NAP_NS = 100_000;

    /** The lock, for a try-with-resources statement. */
    final class Hold implements AutoCloseable {
        @Override
        public void close() {
            notifyWaiters();
            lock.unlock();
        }
    }

    private final Station station;
    private final boolean gathersAnswers;
    private final Idler idler;
    private final CycleLock lock = new CycleLock();
    private final Hold hold = new Hold();
    private final PostBatch posts = new PostBatch();
    private final List<Thread> parked = new ArrayList<>();
    private final List<BooleanSupplier> parkedUntil = new ArrayList<>();
    private final Set<Consumer<IllegalStateException>> failureListeners = new HashSet<>();
    private final @Nullable Thread agent;
    private @Nullable Thread runner;
    private BooleanSupplier runnerUntil = () -> false;
    private long framesSeen;
    private final BooleanSupplier hasNewFrame = this::hasNewFrame;
    private boolean isReleased;

    private volatile boolean hasWorked;
    private volatile boolean isOpen = true;
    private volatile @Nullable Throwable failure;

    /** With no name for an agent, callers drive. */
    Driver(Station station, @Nullable String agentName, boolean gathersAnswers) {
        this.station = station;
        this.gathersAnswers = gathersAnswers;
        idler = new Idler(false, station.poller().hasPolledSources());
        agent =
                agentName == null
                        ? null
                        : Thread.ofPlatform().name(agentName).daemon().unstarted(this::runAgent);
        runner = agent;
    }

    void start() {
        if (agent != null) {
            agent.start();
        }
    }

    Hold hold() {
        lock.lock();
        return hold;
    }

    /** Null if the lock stays taken for so long. */
    @Nullable Hold tryHold(long timeoutNs) {
        return lock.tryLock(timeoutNs) ? hold : null;
    }

    /** Whether some thread sleeps on the socket. To be used only while holding the lock. */
    boolean hasRunner() {
        return runner != null;
    }

    long lastReceiveNs() {
        return station.lastReceiveNs();
    }

    /** To be used only while holding the lock. */
    Engine engine() {
        return station.engine();
    }

    long socketDrops() {
        return station.socketDrops();
    }

    long nowNs() {
        return station.nowNs();
    }

    boolean canReach(MemorySegment memory) {
        return memory.isAccessibleBy(agent == null ? Thread.currentThread() : agent);
    }

    boolean hasAgent() {
        return agent != null;
    }

    /** They hear if the context stops on a fault. To be used only while holding the lock. */
    Set<Consumer<IllegalStateException>> failureListeners() {
        return failureListeners;
    }

    boolean isOpen() {
        return isOpen;
    }

    void requireOpen() {
        if (!isOpen) {
            throw closed();
        }
    }

    /** Tells the runner that there is something to send. The caller holds the lock. */
    void wake() {
        station.noteOutput();
        wakeRunner();
    }

    /** As {@link #wake}, for one more request. */
    void onPosted(int sendDepth) {
        posts.add(sendDepth);
        wake();
    }

    /** Runs one cycle in the calling thread, and returns how much it did. */
    int progress(boolean receives) {
        try (var _ = hold()) {
            requireOpen();
            int work = cycle(receives);
            if (work > 0) {
                wakeRunner(); // The deadline that the runner sleeps for may have moved.
            }
            return work;
        }
    }

    void beforePoll(Completions entries) {
        // Read first: closing adds its completions before it clears the flag.
        boolean wasOpen = isOpen;
        boolean isEmpty = !entries.hasEntry();
        if (!wasOpen && isEmpty) {
            requireOpen();
        }
        if (agent == null && (isEmpty || isCycleOverdue())) {
            try (var _ = hold()) {
                if (isOpen && cycle(true, gathersAnswers ? entries : null) > 0) {
                    wakeRunner();
                }
            }
        }
    }

    boolean awaitFrame(long deadlineNs) throws InterruptedException {
        try (var _ = hold()) {
            framesSeen = engine().tally().framesReceived;
        }
        return await(hasNewFrame, deadlineNs);
    }

    /** Waits for a condition, which is tested under the lock. Returns false at the deadline. */
    boolean await(BooleanSupplier condition, long deadlineNs) throws InterruptedException {
        Thread self = Thread.currentThread();
        try {
            do {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (waitOnce(self, condition, deadlineNs)) {
                    return true;
                }
            } while (nowNs() < deadlineNs);
            return false;
        } finally {
            leave(self);
        }
    }

    void close() {
        try (var _ = hold()) {
            if (isOpen) {
                engine().closeJetties();
                isOpen = false;
            }
        }
        while (!tryRelease()) {
            LockSupport.parkNanos(CLOSE_NAP_NS);
        }
    }

    /** The socket can go only when no runner may be asleep on it. */
    private boolean tryRelease() {
        try (var _ = hold()) {
            if (runner == null && !isReleased) {
                isReleased = true;
                try {
                    if (failure == null) {
                        station.sayGoodbye();
                    }
                } finally {
                    station.close();
                }
            }
            return isReleased;
        }
    }

    private boolean waitOnce(Thread self, BooleanSupplier condition, long deadlineNs) {
        boolean isRunner;
        long wakeAtNs = deadlineNs;
        try (var _ = hold()) {
            leaveParked(self);
            if (condition.getAsBoolean()) {
                return true;
            }
            requireOpen();
            isRunner = runner == null || runner.equals(self);
            if (isRunner) {
                runner = self;
                runnerUntil = condition;
                cycle(true);
                wakeAtNs = Math.min(deadlineNs, engine().nextDeadlineNs());
                if (condition.getAsBoolean()) {
                    return true;
                }
            } else {
                parked.add(self);
                parkedUntil.add(condition);
            }
        }
        if (isRunner) {
            rest(wakeAtNs);
        } else {
            LockSupport.parkNanos(deadlineNs - nowNs());
        }
        return false;
    }

    private boolean hasNewFrame() {
        return engine().tally().framesReceived != framesSeen;
    }

    private void runAgent() {
        try {
            while (isOpen) {
                long wakeAtNs;
                try (var _ = hold()) {
                    cycle(true);
                    wakeAtNs = engine().nextDeadlineNs();
                }
                rest(wakeAtNs);
            }
        } catch (RuntimeException | Error fault) {
            stop(fault);
            throw fault;
        } finally {
            leave(Thread.currentThread());
        }
    }

    /** What the runner does between cycles, without the lock. */
    private void rest(long wakeAtNs) {
        // Work in anyone's cycle is a reason to spin, since an answer usually follows.
        int recentWork = hasWorked ? 1 : 0;
        hasWorked = false;
        long sleepNs = idler.timeoutNs(recentWork, station.lastCycleNs(), wakeAtNs);
        if (sleepNs > 0) {
            station.poller().poll(Math.min(sleepNs, LONGEST_SLEEP_NS));
        } else {
            lock.stepAside();
        }
    }

    private boolean isCycleOverdue() {
        return posts.isFull() || nowNs() - station.lastCycleNs() > LONGEST_NEGLECT_NS;
    }

    private void wakeRunner() {
        if (runner != null) {
            station.poller().wake();
        }
    }

    private int cycle(boolean receives) {
        return cycle(receives, null);
    }

    /** Answers are held back if the cycle leaves a completion in the given queue. */
    private int cycle(boolean receives, @Nullable Completions polled) {
        try {
            posts.clear();
            int work = polled == null ? station.cycle(receives) : station.sendThenReceive(polled);
            if (work > 0 && !hasWorked) {
                hasWorked = true;
            }
            return work;
        } catch (RuntimeException | Error fault) {
            stop(fault);
            throw fault;
        }
    }

    /** The engine's state is unknown, so nothing may use it or wait for it again. */
    private void stop(Throwable fault) {
        try (var _ = hold()) {
            failure = fault;
            isOpen = false;
            failureListeners.forEach(listener -> listener.accept(closed()));
        }
    }

    private IllegalStateException closed() {
        return failure == null
                ? new IllegalStateException("the context is closed")
                : new IllegalStateException("the context stopped on a fault of its own", failure);
    }

    private void notifyWaiters() {
        for (int i = 0; i < parked.size(); i++) {
            if (!isOpen || runner == null || parkedUntil.get(i).getAsBoolean()) {
                LockSupport.unpark(parked.get(i));
            }
        }
        if (runner != null
                && !runner.equals(Thread.currentThread())
                && (!isOpen || runnerUntil.getAsBoolean())) {
            wakeRunner();
        }
    }

    private void leave(Thread thread) {
        try (var _ = hold()) {
            leaveParked(thread);
            if (thread.equals(runner)) {
                runner = null;
            }
        }
    }

    private void leaveParked(Thread thread) {
        int index = parked.indexOf(thread);
        if (index >= 0) {
            parked.remove(index);
            parkedUntil.remove(index);
        }
    }
}
