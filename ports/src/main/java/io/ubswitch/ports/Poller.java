package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Tells one thread which of its sockets have input, and lets it sleep until one has: epoll. */
public final class Poller implements AutoCloseable {
    private static final int MAX_EVENTS = 64;
    private static final int READABLE = 1;
    private static final int WAKE_TOKEN = -1;
    private static final long NS_PER_MS = 1_000_000;

    /** The longest that input may wait unnoticed at a source with no descriptor. */
    private static final long LONGEST_NAP_NS = NS_PER_MS;

    /** struct epoll_event is packed on x86-64 alone. */
    private static final long EVENT_BYTES = "amd64".equals(System.getProperty("os.arch")) ? 12 : 16;

    private static final long EVENT_DATA = EVENT_BYTES - Long.BYTES;

    private static final int RUNNING = 0;
    private static final int SLEEPING = 1;
    private static final int WOKEN = 2;

    private final Libc libc = new Libc();
    private final Libc wakersLibc = new Libc();
    private final AtomicInteger state = new AtomicInteger(RUNNING);
    private final OwnLines arena = new OwnLines();
    private final MemorySegment events = arena.allocate(MAX_EVENTS * EVENT_BYTES, Long.BYTES);
    private final MemorySegment change = arena.allocate(EVENT_BYTES, Long.BYTES);
    private final MemorySegment pollFd = arena.allocate(JAVA_LONG);
    private final MemorySegment timeSpec = arena.allocate(JAVA_LONG, 2);
    private final MemorySegment one = arena.allocateFrom(JAVA_LONG, 1);
    private final MemorySegment discarded = arena.allocate(JAVA_LONG);
    private final int epollFd;
    private final int wakeFd;
    private int[] readyTokens = new int[MAX_EVENTS];
    private int[] polledTokens = {};
    private int firstTurn;
    private boolean hasSockets;
    private boolean isClosed;

    public Poller() throws IOException {
        epollFd = libc.check(libc.createEpoll(), "cannot create an epoll instance");
        wakeFd = libc.createEventFd();
        try {
            add(libc.check(wakeFd, "cannot create an eventfd"), WAKE_TOKEN);
        } catch (IOException failure) {
            close();
            throw failure;
        }
        pollFd.set(JAVA_INT, 0, epollFd);
        pollFd.set(JAVA_SHORT, Integer.BYTES, (short) READABLE);
    }

    /**
     * Returns how many sockets have input, waiting up to the timeout for one or for {@link #wake}.
     * It may return early.
     */
    public int poll(long timeoutNs) {
        if (!hasPolledSources()) {
            return pollSockets(timeoutNs);
        }
        int ready =
                hasSockets || timeoutNs > 0 ? pollSockets(Math.min(timeoutNs, LONGEST_NAP_NS)) : 0;
        System.arraycopy(polledTokens, 0, readyTokens, ready, polledTokens.length);
        ready += polledTokens.length;
        // A busy caller may stop early, so each source has its turn at being first.
        firstTurn = (firstTurn + 1) % ready;
        int first = readyTokens[firstTurn];
        readyTokens[firstTurn] = readyTokens[0];
        readyTokens[0] = first;
        return ready;
    }

    /** Adds a source that has no descriptor. Every poll reports it, and none sleeps for long. */
    public void addPolled(int token) {
        polledTokens = Arrays.copyOf(polledTokens, polledTokens.length + 1);
        polledTokens[polledTokens.length - 1] = token;
        readyTokens = new int[MAX_EVENTS + polledTokens.length];
    }

    /** Does nothing unless the token was given to {@link #addPolled}. */
    public void removePolled(int token) {
        polledTokens = Arrays.stream(polledTokens).filter(other -> other != token).toArray();
    }

    public boolean hasPolledSources() {
        return polledTokens.length > 0;
    }

    /** The token of a socket that the last {@link #poll} found ready. */
    public int token(int index) {
        return readyTokens[index];
    }

    /**
     * Makes the sleep in progress, or else the next one, end at once. Any thread may call it, after
     * publishing its work; it costs a system call only if the owner is asleep.
     */
    public void wake() {
        VarHandle.fullFence();
        if (state.get() != WOKEN && state.getAndSet(WOKEN) == SLEEPING) {
            signal();
        }
    }

    @Override
    public synchronized void close() {
        if (!isClosed) {
            isClosed = true;
            libc.close(wakeFd);
            libc.close(epollFd);
        }
    }

    /** The lock keeps a late waker from writing to a descriptor that was closed and reused. */
    private synchronized void signal() {
        if (!isClosed) {
            wakersLibc.write(wakeFd, one.address(), Long.BYTES);
        }
    }

    /** Watches a descriptor until it is closed. The token, 0 or more, names it in results. */
    void add(int fd, int token) throws IOException {
        try (var temporary = Arena.ofConfined()) {
            MemorySegment event = temporary.allocate(EVENT_BYTES, Long.BYTES);
            event.set(JAVA_INT, 0, READABLE);
            event.set(JAVA_INT, EVENT_DATA, token);
            libc.check(libc.addToEpoll(epollFd, fd, event), "cannot watch a socket");
        }
        hasSockets |= token != WAKE_TOKEN;
    }

    private int pollSockets(long timeoutNs) {
        if (timeoutNs <= 0) {
            return collect(0);
        }
        int ready = state.compareAndSet(RUNNING, SLEEPING) ? sleep(timeoutNs) : collect(0);
        state.set(RUNNING);
        return ready;
    }

    /** Watches a descriptor that was added for other epoll events. */
    void change(int fd, int token, int wantedEvents) {
        change.set(JAVA_INT, 0, wantedEvents);
        change.set(JAVA_INT, EVENT_DATA, token);
        int result = libc.changeInEpoll(epollFd, fd, change);
        if (result < 0) {
            throw new IllegalStateException("epoll_ctl failed: " + libc.describe(-result));
        }
    }

    /** epoll_wait counts whole milliseconds, so shorter waits go through ppoll. */
    private int sleep(long timeoutNs) {
        if (timeoutNs >= NS_PER_MS) {
            return collect((int) Math.min(timeoutNs / NS_PER_MS, Integer.MAX_VALUE));
        }
        timeSpec.setAtIndex(JAVA_LONG, 1, timeoutNs);
        return libc.pollOne(pollFd, timeSpec) > 0 ? collect(0) : 0;
    }

    private int collect(int timeoutMs) {
        int count = libc.epollWait(epollFd, events, MAX_EVENTS, timeoutMs);
        if (count < 0 && count != -Libc.EINTR) {
            throw new IllegalStateException("epoll_wait failed: " + libc.describe(-count));
        }
        int ready = 0;
        for (int event = 0; event < count; event++) {
            int token = events.get(JAVA_INT, event * EVENT_BYTES + EVENT_DATA);
            if (token == WAKE_TOKEN) {
                libc.read(wakeFd, discarded.address(), Long.BYTES);
            } else {
                readyTokens[ready++] = token;
            }
        }
        return ready;
    }
}
