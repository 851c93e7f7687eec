package io.ubswitch.ports;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/**
 * Keeps the calling thread on one CPU for a while. The same thread closes it. Unlike the daemon's
 * pinning it loads no library and claims no CPU, so a load generator can use it for each run.
 */
public final class PinnedThread implements AutoCloseable {
    /** The most that Linux can be built for. */
    public static final int MAX_CPUS = 8192;

    private final Libc libc = new Libc();
    private final MemorySegment earlierCpus =
            Arena.ofAuto().allocate(JAVA_LONG, MAX_CPUS / Long.SIZE);
    private boolean isPinned;

    private PinnedThread() {}

    /** With no CPU, the thread stays free. */
    public static PinnedThread on(OptionalInt cpu) throws IOException {
        var thread = new PinnedThread();
        if (cpu.isPresent()) {
            thread.pin(cpu.getAsInt());
        }
        return thread;
    }

    @Override
    public void close() throws IOException {
        if (isPinned) {
            isPinned = false;
            libc.check(libc.setAffinity(earlierCpus), "cannot unpin a thread");
        }
    }

    private void pin(int cpu) throws IOException {
        libc.check(libc.getAffinity(earlierCpus), "cannot read a thread's CPUs");
        try (var arena = Arena.ofConfined()) {
            MemorySegment wanted = arena.allocate(JAVA_LONG, MAX_CPUS / Long.SIZE);
            if (cpu >= 0 && cpu < MAX_CPUS) {
                wanted.setAtIndex(JAVA_LONG, cpu / Long.SIZE, 1L << (cpu % Long.SIZE));
            }
            if (libc.setAffinity(wanted) < 0) {
                throw new IOException(
                        "CPU " + cpu + " is not available; lscpu lists those that are");
            }
        }
        isPinned = true;
    }
}
