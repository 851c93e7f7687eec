package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LocalNodeTest {
    private final Bench bench = new Bench();
    private final Host a = bench.udpHost();
    private final Host b = bench.udpHost();
    private LocalNode node;

    @BeforeEach
    void start() {
        bench.shardCount = 2;
        bench.start();
        node = bench.core.localNode();
    }

    @Test
    void getsFramesForTheSwitchWithTheirPort() {
        b.send(frame().to(Bench.OWN_CNA));
        bench.run(MS);
        List<Object> heard = new ArrayList<>();
        node.poll(
                (port, buffer, offset, length) ->
                        heard.addAll(
                                List.of(port, buffer.asSlice(offset, length).toArray(JAVA_BYTE))));

        assertThat(heard).containsExactly(b.index, frame().to(Bench.OWN_CNA));
    }

    @Test
    void aFloodForTheSwitchHoldsUpNothing() {
        a.send(1000, _ -> frame().blank(5));
        a.send(frame().to(b.cna()));
        bench.run(10 * MS);

        assertThat(b.received).hasSize(1);
        assertThat(node.poll((_, _, _, _) -> {})).isEqualTo(64);
        assertThat(bench.total(PortCounter.UNHEARD_FRAMES)).isEqualTo(1000 - 64);
        bench.assertAtRest();
    }

    @Test
    void routesWithoutSendingAndSendsWhereItIsTold() {
        MemorySegment toB = MemorySegment.ofArray(frame().to(b.cna()));
        MemorySegment lost = MemorySegment.ofArray(frame().to(9));
        assertThat(node.route(LocalNode.SELF, toB, 0, 80)).isEqualTo(b.index);
        assertThat(Verdict.reason(node.route(a.index, lost, 0, 80))).isEqualTo(DropReason.NO_ROUTE);

        assertThat(node.send(b.index, lost, 0, 80)).isTrue();
        bench.run(5 * MS);

        assertThat(b.received).containsExactly(frame().to(9));
        assertThat(bench.total(PortCounter.ORIGINATED_FRAMES)).isEqualTo(1);
        bench.assertAtRest();
    }
}
