package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.route.Prefix;
import java.util.BitSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValleyTest {
    @ParameterizedTest
    @CsvSource({"true, true, 1", "false, true, 1", "true, false, 1", "false, false, 0"})
    void aFrameThatIsMovedOffAFailedPortRisesByOneLaneAtMost(
            boolean firstIsUp, boolean secondIsUp, int lane) {
        var bench = new Bench();
        Host sender = bench.udpHost();
        Host first = bench.udpHost();
        Host second = bench.udpHost();
        bench.start();
        var upPorts = new BitSet();
        upPorts.set(sender.index);
        upPorts.set(first.index, firstIsUp);
        upPorts.set(second.index, secondIsUp);
        bench.core.publishUpPorts(upPorts);
        bench.route(Prefix.DEFAULT, first);
        first.stalledLanes = -1;
        sender.send(100, _ -> frame().length(1000).to(0x500));
        bench.run(10 * MS);

        bench.route(Prefix.DEFAULT, second);
        first.close();
        bench.run(10 * MS);

        assertThat(second.received).isNotEmpty().hasSize(100 - first.received.size());
        assertThat(second.received).map(Frames::laneOf).containsOnly(lane);
    }
}
