package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.LinkCounter;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ports and settings that change while frames wait. */
class SwitchChangeTest {
    private final Bench bench = new Bench();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void addingPortsKeepsEveryQueuedFrameAndEveryLink(int shards) {
        bench.shardCount = shards;
        Host source = bench.udpHost();
        Host sink = bench.udpHost();
        sink.queues = Bench.paced(50_000_000);
        bench.start();
        List<byte[]> frames = send(source, sink, 400);

        for (int added = 0; added < 6; added++) {
            bench.run(2 * MS);
            assertThat(sink.port().counters().get(PortCounter.QUEUED_BYTES)).isPositive();
            Host newcomer = added % 2 == 0 ? bench.udpHost() : bench.rawHost();
            bench.setPort(newcomer.index, newcomer.portSettings());
            bench.route(Prefix.cna(newcomer.cna(), 24), newcomer);
        }
        bench.run(5 * MS);
        List<byte[]> late = send(bench.hosts.getLast(), bench.hosts.get(6), 20);
        bench.run(300 * MS);

        assertThat(sink.received).containsExactlyElementsOf(frames);
        assertThat(bench.hosts.get(6).received).containsExactlyElementsOf(late);
        assertThat(sink.port().link().counters().get(LinkCounter.SESSIONS)).isOne();
        bench.assertAtRest();
    }

    /** The number's next holder must neither get the old credit nor lose frames to the old kind. */
    @ParameterizedTest
    @CsvSource({"1, true, true", "2, true, true", "2, true, false", "1, false, true"})
    void aNumberChangesHandsWhileFramesOfItsOldPortWait(int shards, boolean was, boolean is) {
        bench.shardCount = shards;
        bench.queueTimeoutNs = SwitchSettings.NO_TIMEOUT;
        Host old = was ? bench.udpHost() : bench.rawHost();
        Host sink = bench.udpHost();
        sink.stalledLanes = 1;
        bench.start();
        send(old, sink, was ? 100 : 310);
        bench.run(10 * MS);
        long taken = old.port().counters().get(PortCounter.RX_FRAMES);
        assertThat(sink.port().counters().get(PortCounter.QUEUED_BYTES)).isGreaterThan(40_000);

        bench.setPort(0, PortSettings.VACANT);
        assertThat(old.port().isVacant()).isTrue();
        var heir = new Host(bench, 0, is);
        bench.hosts.set(0, heir);
        bench.setPort(0, heir.portSettings());
        bench.run(5 * MS);
        send(heir, sink, 100);
        bench.run(10 * MS);
        sink.stalledLanes = 0;
        bench.run(300 * MS);

        assertThat(sink.received).hasSize((int) taken + 100);
        assertThat(bench.drops()).isEmpty();
        bench.assertAtRest();
    }

    @Test
    void whatWaitsForARemovedPortTakesAnotherWayOrIsCounted() {
        Host source = bench.udpHost();
        Host removed = bench.rawHost();
        Host spare = bench.rawHost();
        removed.queues = Bench.paced(1000);
        bench.start();
        send(source, removed, 20);
        bench.run(MS);
        removed.port().inject(delayOf(900 * MS), FaultSettings.NONE, Arena.ofAuto());
        send(source, removed, 5);
        bench.run(MS);
        bench.route(Prefix.cna(removed.cna(), 24), removed, spare);
        SwitchPort port = removed.port();

        bench.setPort(removed.index, PortSettings.VACANT);
        bench.run(200 * MS);

        assertThat(removed.received).hasSize(1);
        assertThat(spare.received).hasSize(19);
        assertThat(port.drops().get(DropReason.LINK_DOWN)).isEqualTo(5);
        bench.assertAtRest();
    }

    @Test
    void tighterRulesKeepWhatWaitsAndApplyToWhatComes() {
        Host source = bench.rawHost();
        Host sink = bench.udpHost();
        sink.queues = Bench.paced(1000);
        bench.start();
        List<byte[]> frames = send(source, sink, 200);
        bench.run(100 * MS);

        sink.queues =
                new QueueSettings(
                        64 << 10, List.of(3), Map.of(), new MarkSettings(1, 2, false), 80_000_000);
        bench.queueTimeoutNs = 50 * MS;
        sink.reconfigure();
        send(source, sink, 10);
        bench.run(300 * MS);

        assertThat(sink.received).containsExactlyElementsOf(frames);
        assertThat(bench.drops()).isEqualTo(Map.of(DropReason.QUEUE_FULL, 10L));
        assertThat(sink.port().link().counters().get(LinkCounter.SESSIONS)).isOne();
        bench.assertAtRest();
    }

    private static FaultSettings delayOf(long delayNs) {
        return new FaultSettings(0, 0, 0, 0, delayNs, 1);
    }

    private static List<byte[]> send(Host from, Host to, int count) {
        return from.send(count, serial -> frame().length(1000).serial(serial).to(to.cna()));
    }
}
