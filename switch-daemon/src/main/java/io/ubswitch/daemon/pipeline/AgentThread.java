package io.ubswitch.daemon.pipeline;

import io.ubswitch.daemon.Dataplane.AgentTask;
import io.ubswitch.forwarding.LocalNode;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.ports.Poller;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Runs the management agent, and sleeps until a frame or a task comes for it. Like a {@link
 * ForwardingThread}, it catches nothing.
 */
final class AgentThread {
    private final LocalNode node;
    private final SwitchAgent agent;
    private final Poller poller;
    private final long startNs = System.nanoTime();
    private final Thread thread = Thread.ofPlatform().name("agent").daemon().unstarted(this::run);
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    /** At most one for each control client, which waits for it. */
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

    private volatile boolean isStopping;

    AgentThread(LocalNode node, SwitchAgent agent, Poller poller) {
        this.node = node;
        this.agent = agent;
        this.poller = poller;
    }

    void start() {
        thread.start();
    }

    /** Not after {@link #stop}. */
    <T> T call(AgentTask<T> task) {
        var result = new CompletableFuture<T>();
        tasks.add(() -> result.complete(task.run(agent, nowNs())));
        poller.wake();
        return result.join();
    }

    /** For the agent's own thread: handles the frames that have come, and returns how many. */
    int takeFrames() {
        return node.poll(
                (port, buffer, offset, length) ->
                        agent.onFrame(port, buffer.asSlice(offset, length), nowNs()));
    }

    void stop() {
        isStopping = true;
        poller.wake();
        if (thread.isAlive()) {
            stopped.join();
        }
    }

    private void run() {
        try {
            while (!isStopping) {
                for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                    task.run();
                }
                if (takeFrames() == 0) {
                    poller.poll(Long.MAX_VALUE);
                }
            }
        } finally {
            stopped.complete(true);
        }
    }

    private long nowNs() {
        return System.nanoTime() - startNs;
    }
}
