package io.ubswitch.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.channel.ChannelBuilder;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.testkit.TestFabric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ClusterLockTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Test
    void noAdditionIsLost() throws Exception {
        assertThat(Output.linesOf(ClusterLock::main)).hasSize(3).containsOnly("the counter is 60");
    }

    @Test
    void anInterruptedWaiterKeepsNobodyOut() throws Exception {
        try (var fabric = TestFabric.start()) {
            ChannelBuilder first = MemoryChannel.builder(fabric.endpoint(), "locks");
            ChannelBuilder second = MemoryChannel.builder(fabric.endpoint(), "locks");
            MemoryChannel here = first.totalOrder(true).timeout(PATIENCE).create();
            MemoryChannel there = second.totalOrder(true).timeout(PATIENCE).join(1, PATIENCE);
            var waiter = new ClusterLock(here, 0, 1, 0);
            var holder = new ClusterLock(there, 0, 2, 1);
            holder.lock();

            Thread.currentThread().interrupt();
            assertThatThrownBy(waiter::lock).isInstanceOf(InterruptedException.class);
            assertThat(here.awaitAllReceived(PATIENCE)).isPresent();

            holder.unlock();
            holder.lock();
        }
    }

    @Test
    void theLockPassesOnWhenItsHolderTheSequencerDies() throws Exception {
        try (var fabric = TestFabric.start()) {
            List<Context> contexts = Stream.generate(fabric::endpoint).limit(3).toList();
            List<ClusterLock> locks = new ArrayList<>();
            for (Context context : contexts) {
                ChannelBuilder builder =
                        MemoryChannel.builder(context, "locks")
                                .totalOrder(true)
                                .timeout(Duration.ofMillis(1500));
                MemoryChannel channel =
                        locks.isEmpty() ? builder.create() : builder.join(1, PATIENCE);
                locks.add(new ClusterLock(channel, 0, context.cna(), locks.size()));
            }
            locks.get(0).lock();
            var next =
                    new FutureTask<>(
                            () -> {
                                locks.get(2).lock();
                                return true;
                            });
            Thread.startVirtualThread(next);
            Thread.sleep(50);
            assertThat(next).isNotDone();

            fabric.kill(contexts.get(0));

            assertThat(next.get()).isTrue();
        }
    }
}
