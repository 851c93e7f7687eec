package io.ubswitch.forwarding;

/**
 * Runs a short task between two duty cycles of every shard, while none of them and not the {@link
 * LocalNode} runs. This is how ports change without costing a frame's path any lock or indirection.
 * Each shard has just been told the time, and has another cycle afterwards.
 */
@FunctionalInterface
public interface Standstill {
    /** Returns once the task has run. */
    void run(Runnable task);
}
