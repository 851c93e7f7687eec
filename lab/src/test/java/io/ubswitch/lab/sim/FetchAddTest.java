package io.ubswitch.lab.sim;

import static io.ubswitch.lab.sim.Simulation.MS;
import static io.ubswitch.lab.sim.Simulation.US;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.engine.Lookup;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Eight initiators add to one word, while every wire loses one frame in twenty and no link retries.
 */
class FetchAddTest {
    private static final int INITIATORS = 8;
    private static final int EACH = Integer.getInteger("ubswitch.fetchAdds", 10_000);
    private static final int DEPTH = 64;
    private static final int TOKEN = 7;

    private final Simulation simulation = new Simulation(1, new ReusedMemory());
    private final SimSwitch hub =
            new SimSwitch(
                    simulation,
                    "hub",
                    new QueueSettings(
                            1 << 20,
                            List.of(),
                            Map.of(),
                            new MarkSettings(4096, 32_768, false),
                            QueueSettings.UNPACED),
                    false);
    private final BitSet returned = new BitSet();
    private int finished;

    private final class Adder implements SimHost.User {
        private final SimHost host;
        private final Lookup lookup;
        private final Completions completions = new Completions();
        private final MemorySegment results = Arena.ofAuto().allocate(JAVA_LONG, DEPTH);
        private final Region region;
        private final WorkQueues jetty;
        private int posted;

        Adder(SimHost host, int targetCna) {
            this.host = host;
            Engine engine = host.engine();
            lookup = engine.directory().ask(targetCna, Directory.Name.ofSegment("word"));
            region = engine.entity().regions().register(results, 0, TOKEN);
            var service = new Service(ServiceMode.ROI, host.settings().usualProfile());
            jetty =
                    engine.createJetty(
                            new WorkQueues.Settings(
                                    DEPTH, 1, TOKEN, completions, completions, service, 1, false));
        }

        @Override
        public void afterCycle() {
            for (Work work = completions.poll(); work != null; work = completions.poll()) {
                int value = Math.toIntExact(results.get(JAVA_LONG, work.offset));
                if (work.hasFailed() || returned.get(value)) {
                    throw new AssertionError(
                            "%s got %d again, or failed: %s".formatted(host, value, work.syndrome));
                }
                returned.set(value);
                finished++;
                work.recycle();
            }
            for (; lookup.isDone() && posted < EACH && jetty.freeSendSlots() > 0; posted++) {
                Work work =
                        jetty.newRequest(
                                TaOpcode.ATOMIC_FETCH_ADD,
                                posted,
                                region,
                                (long) (posted % DEPTH) * Long.BYTES,
                                Long.BYTES);
                work.inline()[0] = 1;
                Arrays.fill(work.inline(), 1, 2 * Long.BYTES, (byte) 0);
                host.engine().post(work.to(lookup.toRemote(TOKEN), 0));
                host.wake();
            }
        }
    }

    @Test
    void theSumIsExactAndNoValueRepeats() {
        List<SimHost> hosts = IntStream.rangeClosed(0, INITIATORS).mapToObj(this::addHost).toList();
        hub.start();
        hosts.forEach(SimHost::start);
        SimHost target = hosts.getFirst();
        MemorySegment word = Arena.ofAuto().allocate(JAVA_LONG);
        Region region = target.engine().entity().regions().register(word, Region.ATOMIC, TOKEN);
        target.engine()
                .directory()
                .publish(
                        Directory.Name.ofSegment("word"),
                        new Directory.Entry(region.tokenId(), region.address(), Long.BYTES));
        hosts.stream().skip(1).forEach(host -> host.setUser(new Adder(host, target.cna())));
        int total = INITIATORS * EACH;

        simulation.runUntil(() -> finished == total, 600_000 * MS);
        simulation.run(1000 * MS);

        assertThat(word.get(JAVA_LONG, 0)).isEqualTo(total);
        assertThat(returned.nextClearBit(0)).isEqualTo(total);
        assertThat(hosts).allMatch(host -> host.engine().entity().objectsInUse() == 0);
        assertThat(target.engine().tally().retransmits).isGreaterThan(total / 20);
    }

    private SimHost addHost(int index) {
        var timeouts = new TransportSettings.Timeouts(MS, MS, 16 * MS, 15_000 * MS);
        var transport = new TransportSettings(1024, 256, MS / 10, timeouts);
        var host =
                new SimHost(
                        simulation,
                        "h" + index,
                        new EngineSettings(0x0201 + index, transport, 1000 * MS));
        new Cable(host, hub, 10 * US, null).setFaults(0.05, 0, 0);
        ShortestRoutes.install(host, false);
        return host;
    }
}
