package io.ubswitch.daemon.pipeline;

import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.Idler;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.StrangerTrap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What one forwarding thread does over and over: wait, receive, forward, run timers. */
final class DutyCycle {
    private final Shard shard;
    private final Poller poller;
    private final Idler idler;
    private final ReceiveBatch batch = new ReceiveBatch();
    private final long startNs = System.nanoTime();

    // A carrier's token is its place in these arrays; a trap's follows those of all the carriers.
    private final SwitchPort[] ports;
    private final Carrier[] carriers;
    private final List<StrangerTrap> traps = new ArrayList<>();

    private long timeoutNs;

    DutyCycle(Shard shard, List<OpenPort> allPorts, Poller poller, boolean neverSleeps)
            throws IOException {
        this.shard = shard;
        this.poller = poller;
        ports = shard.ports().toArray(SwitchPort[]::new);
        List<OpenPort> own = Arrays.stream(ports).map(port -> allPorts.get(port.index())).toList();
        carriers = own.stream().map(OpenPort::carrier).toArray(Carrier[]::new);
        for (int token = 0; token < ports.length; token++) {
            carriers[token].watchWith(poller, token);
            StrangerTrap trap = own.get(token).trap();
            if (trap != null) {
                trap.watchWith(poller, ports.length + traps.size());
                traps.add(trap);
            }
        }
        idler = new Idler(neverSleeps, poller.hasPolledSources());
    }

    void runOnce() {
        int readyCount = poller.poll(timeoutNs);
        long nowNs = System.nanoTime() - startNs;
        shard.advanceTo(nowNs);
        int workCount = 0;
        for (int ready = 0; ready < readyCount && shard.canReceive(); ready++) {
            workCount += receive(poller.token(ready));
        }
        workCount += shard.doWork();
        timeoutNs = idler.timeoutNs(workCount, nowNs, shard.nextDeadlineNs());
    }

    /** Any thread may call this. */
    void wake() {
        poller.wake();
    }

    /** Tells the peers, so that they need not wait for a timeout. */
    void closeLinks() {
        for (SwitchPort port : ports) {
            port.link().close();
        }
    }

    private int receive(int token) {
        if (token >= ports.length) {
            return traps.get(token - ports.length).drain();
        }
        int count = carriers[token].receive(batch, ports[token].link());
        if (count > 0) {
            shard.forwardFrom(ports[token]);
        }
        return count;
    }
}
