package io.ubswitch.daemon.pipeline;

import io.ubswitch.daemon.dataplane.Dataplane.AgentTask;
import io.ubswitch.daemon.dataplane.MessageQueues;
import io.ubswitch.forwarding.FabricMember;
import io.ubswitch.forwarding.LocalNode;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.ports.Poller;
import java.lang.foreign.MemorySegment;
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
    private final FabricMember member;
    private final MessageQueues queues;
    private final Poller poller;
    private final long startNs = System.nanoTime();
    private final Thread thread = Thread.ofPlatform().name("agent").daemon().unstarted(this::run);
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    /** At most one for each control client, which waits for it. */
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

    private volatile boolean isStopping;

    AgentThread(
            LocalNode node,
            SwitchAgent agent,
            FabricMember member,
            MessageQueues queues,
            Poller poller) {
        this.member = member;
        this.queues = queues;
        this.node = node;
        this.agent = agent;
        this.poller = poller;
    }

    void start() {
        member.poll(nowNs()); // It learns of the configured CNA before any manager can ask.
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
                (port, buffer, offset, length) -> {
                    MemorySegment frame = buffer.asSlice(offset, length);
                    if (!member.onFrame(port, frame, nowNs())) {
                        agent.onFrame(port, frame, nowNs());
                    }
                });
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
                int frames = takeFrames();
                for (ScanPacket request = queues.nextRequest();
                        request != null;
                        request = queues.nextRequest()) {
                    member.submit(request, nowNs());
                }
                long deadlineNs = member.poll(nowNs());
                if (frames == 0) {
                    poller.poll(Math.max(0, deadlineNs - nowNs()));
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
