package io.ubswitch.lab.up;

import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.config.edit.EditException;
import io.ubswitch.config.edit.Editor;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.pipeline.GuestSwitch;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.sim.Alarm;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.PollingThread;
import io.ubswitch.ports.ReceiveBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Any number of switches on one thread of this process. */
final class SharedSwitches implements AutoCloseable {
    /** A switch, and the alarm for its next duty cycle. */
    private final class Member extends Alarm implements RunningSwitch {
        final GuestSwitch guest;
        private SwitchConfig config;

        Member(SwitchConfig config) throws IOException {
            this.config = config;
            guest = new GuestSwitch(config);
        }

        @Override
        protected void ring() {
            alarms.ringBy(this, Math.max(guest.run(nowNs()), alarms.nowNs() + 1));
        }

        @Override
        public List<PortStatus> ports() throws IOException {
            if (thread.hasEnded()) {
                throw hasStopped();
            }
            return guest.ports();
        }

        @Override
        public void commit(List<Edit> edits) throws IOException {
            try {
                config = Editor.apply(config, Map.of(), 0, edits).settings();
            } catch (EditException e) {
                throw new CommandException(e.syndrome(), e.getMessage(), e);
            }
            SwitchConfig wanted = config;
            var done = new CompletableFuture<Boolean>();
            tasks.add(
                    () -> {
                        try {
                            guest.adjust(wanted);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                        ring();
                        done.complete(true);
                    });
            poller.wake();
            if (!thread.await(done)) {
                throw hasStopped();
            }
        }
    }

    private record Source(Member member, int port) {}

    private final Poller poller = new Poller();
    private final ReceiveBatch batch = new ReceiveBatch();
    private final Simulation alarms = new Simulation(0, new LazyMemory());
    private final List<Member> members = new ArrayList<>();
    private final List<Source> byToken = new ArrayList<>();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final PollingThread thread = new PollingThread("switches", poller, this::turn);
    private final long originNs = System.nanoTime();
    private int poweredCount;

    SharedSwitches() throws IOException {}

    /** Opens its ports. Only before {@link #start}. */
    RunningSwitch add(SwitchConfig config) throws IOException {
        var member = new Member(config);
        members.add(member);
        return member;
    }

    void start(Thread.UncaughtExceptionHandler onBug) {
        thread.start(onBug);
    }

    @Override
    public void close() {
        thread.stop();
        members.forEach(member -> member.guest.close());
        poller.close();
    }

    /**
     * A switch starts only when the others are at rest. If all links shook hands at once, they
     * would time out waiting for the thread, and begin again.
     */
    private void turn() {
        boolean isOneWaiting = poweredCount < members.size();
        alarms.skipTo(nowNs());
        alarms.run(0);
        int readyCount = poller.poll(isOneWaiting ? 0 : alarms.nextAlarmNs() - nowNs());
        if (readyCount == 0 && isOneWaiting) {
            powerUp(members.get(poweredCount++));
        }
        for (int ready = 0; ready < readyCount; ready++) {
            Source source = byToken.get(poller.token(ready));
            source.member().guest.receive(source.port(), batch, nowNs());
            source.member().ring();
        }
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }

    private void powerUp(Member member) {
        List<Carrier> carriers = member.guest.carriers();
        try {
            for (int port = 0; port < carriers.size(); port++) {
                carriers.get(port).watchWith(poller, byToken.size());
                byToken.add(new Source(member, port));
            }
        } catch (IOException kernelIsOutOfMemory) {
            throw new UncheckedIOException(kernelIsOutOfMemory);
        }
        member.ring();
    }

    private long nowNs() {
        return System.nanoTime() - originNs;
    }

    private static IOException hasStopped() {
        return new IOException("the switches that share the lab's process have stopped");
    }
}
