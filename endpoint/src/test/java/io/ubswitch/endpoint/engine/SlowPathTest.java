package io.ubswitch.endpoint.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queues on the way delay acknowledgements, which must not be taken for loss again and again. */
class SlowPathTest {
    private static final int BYTES = 1 << 20;

    @ParameterizedTest(name = "{0} senders into {1} bit/s")
    @CsvSource({"1, 400000", "8, 2000000", "16, 20000000"})
    void sendersFillAPacedPortWithNewData(int senderCount, long bitsPerSecond) {
        var fabric = Fabric.ofUdpLinks(1, senderCount + 1);
        fabric.host(0).bitsPerSecond = bitsPerSecond;
        fabric.startSwitch();
        Node target = fabric.host(0).start(senderCount * BYTES);
        List<Node> senders = fabric.hosts.stream().skip(1).map(host -> host.start(BYTES)).toList();
        List<Remote> data = senders.stream().map(sender -> fabric.dataOf(target, sender)).toList();

        long startNs = fabric.nowNs;
        for (int index = 0; index < senderCount; index++) {
            senders.get(index).write(1, 0, data.get(index), (long) index * BYTES, BYTES);
        }
        senders.forEach(sender -> fabric.runUntilDone(sender, 1));

        for (int index = 0; index < senderCount; index++) {
            assertThat(senders.get(index).results()).containsExactly(Syndrome.NONE);
            assertThat(
                            Arrays.mismatch(
                                    senders.get(index).bytes,
                                    0,
                                    BYTES,
                                    target.bytes,
                                    index * BYTES,
                                    (index + 1) * BYTES))
                    .isEqualTo(-1);
        }
        double idealNs = 8.0 * senderCount * BYTES / bitsPerSecond * Fabric.SECOND;
        assertThat(idealNs / (fabric.nowNs - startNs))
                .as("share of the port's rate")
                .isGreaterThan(0.9);
    }
}
