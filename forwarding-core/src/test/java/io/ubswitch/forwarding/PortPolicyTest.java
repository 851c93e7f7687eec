package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static io.ubswitch.forwarding.policy.Partitions.KEEP;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.route.Prefix;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions, trust and lane maps. NPI 0x1000007 is partition 7 at low privilege. */
class PortPolicyTest {
    private final Bench bench = new Bench();
    private final Host in = bench.udpHost();
    private final Host out = bench.udpHost();

    @ParameterizedTest(name = "holds {0}, frame has {1}")
    @CsvSource({
        "0x0000007, 0x0000007, true,  true",
        "0x0000007, 0x1000007, true,  true",
        "0x1000007, 0x0000007, false, true",
        "0x1000007, 0x1000007, true,  false",
        "0x0000007, 0x0000008, false, false",
        "0x1000007, 0x1000008, false, false",
        "0x0000007, 0x0000000, false, false"
    })
    void appliesThePrivilegeRules(int held, int carried, boolean mayEnter, boolean mayLeave) {
        in.partitions = Partitions.holding(List.of(3, held));
        bench.start();
        bench.route(Prefix.ipv4(0x0A00_0001, 32), in);
        bench.route(Prefix.DEFAULT, out);
        in.send(frame().npi(carried).to("fd00::1"));
        out.send(frame().npi(carried).to("10.0.0.1"));
        bench.run(5 * MS);

        assertThat(out.received).hasSize(mayEnter ? 1 : 0);
        assertThat(in.received).hasSize(mayLeave ? 1 : 0);
        assertThat(in.port().drops().get(DropReason.NPI_DENIED))
                .isEqualTo(2 - in.received.size() - out.received.size());
        bench.assertAtRest();
    }

    @Test
    void replacesBeforeFilteringOnTheWayInAndAfterOnTheWayOut() {
        in.partitions = Partitions.holding(List.of(7)).replacing(0x1000007, KEEP);
        out.partitions = Partitions.holding(List.of(7)).replacing(KEEP, 9);
        forward(frame().npi(1).to("10.0.0.1"), frame().to(5));

        assertThat(out.received)
                .containsExactly(frame().npi(9).hops(63).to("10.0.0.1"), frame().to(5));
    }

    @ParameterizedTest
    @CsvSource({"true, 5", "true, 0x100", "false, 5", "false, 0x100"})
    void takesTheManagersPrivilegeOnlyFromATrustedPort(boolean isTrusted, int destination) {
        in.isTrusted = isTrusted;
        byte[] privileged = frame().to16(6, destination);
        privileged[11] |= 0x08;
        forward(privileged, frame().to16(6, destination));

        assertThat(out.received.size() + bench.total(PortCounter.LOCAL_FRAMES))
                .isEqualTo(isTrusted ? 2 : 1);
        assertThat(in.drops()).isEqualTo(isTrusted ? Map.of() : Map.of(DropReason.MGMT_DENIED, 1L));
    }

    @Test
    void mapsSlAndDscpToLanesOnTheWayInAndLanesToLanesOnTheWayOut() {
        in.lanes = new LaneMaps(Map.of(3, 8), Map.of(46, 9), Map.of(1, 15));
        out.lanes = new LaneMaps(Map.of(4, 15), Map.of(), Map.of(9, 10, 2, 11));
        Frames onLaneOne = frame().lane(1);
        forward(
                onLaneOne.priority(3).to(5),
                onLaneOne.priority(3).to16(6, 5),
                onLaneOne.priority(4).to(5),
                onLaneOne.priority(46).to("10.0.0.1"),
                onLaneOne.priority(46).to("fd00::1"),
                onLaneOne.priority(3).to("fd00::1"));
        in.send(frame().lane(2).to(5));
        bench.run(5 * MS);

        assertThat(out.received).extracting(Frames::laneOf).containsExactly(8, 8, 1, 10, 10, 1, 11);
        bench.assertAtRest();
    }

    private void forward(byte[]... frames) {
        bench.start();
        bench.route(Prefix.DEFAULT, out);
        Arrays.stream(frames).forEach(in::send);
        bench.run(5 * MS);
    }
}
