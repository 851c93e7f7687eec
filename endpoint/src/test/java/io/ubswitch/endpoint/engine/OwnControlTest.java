package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.congestion.Feedback;
import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's own congestion control, on a path with a round trip of one millisecond. */
class OwnControlTest {
    private record Fixed(
            Signal signal, long windowBytes, long bytesPerSecond, List<Long> roundTrips)
            implements CongestionControl {
        @Override
        public int onSend(int bytes, long nowNs) {
            return (int) windowBytes;
        }

        @Override
        public void onFeedback(Feedback feedback) {
            roundTrips.add(feedback.roundTripNs());
        }
    }

    private final Fabric fabric = Fabric.withDefaults(1);
    private final SimulatedSwitch only = fabric.addSwitch();
    private final Fabric.Host sender = fabric.addHost(MS / 4, only);
    private final Fabric.Host receiver = fabric.addHost(MS / 4, only);
    private final List<Long> roundTrips = new ArrayList<>();

    @Test
    void itsWindowIsKeptAndItHearsOfRoundTrips() {
        Remote data = start(Signal.NONE, 70_000, CongestionControl.UNLIMITED);

        assertThat(bytesPerSecond(TransportMode.RTP, data))
                .isCloseTo(8 * 8192 * 1000, withinPercentage(3));
        assertThat(roundTrips.getLast()).isCloseTo(MS, withinPercentage(3));
    }

    @ParameterizedTest
    @EnumSource(names = {"RTP", "CTP"})
    void itsRateIsKept(TransportMode transport) {
        Remote data = start(Signal.FECN, CongestionControl.UNLIMITED, 30_000_000);

        assertThat(bytesPerSecond(transport, data)).isCloseTo(30e6, withinPercentage(3));
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -1, 0, 1, Long.MAX_VALUE - 1})
    void nonsenseOnlySlowsIt(long value) {
        Remote data = start(Signal.CAQM, value, value);

        sender.node.write(1, 0, data, 0, Load.WRITE_BYTES);
        fabric.run(1000 * MS);

        assertThat(sender.node.results()).containsExactly(Syndrome.NONE);
        assertThat(receiver.node.bytes).isEqualTo(sender.node.bytes);
        fabric.assertComesToRest();
    }

    private Remote start(Signal signal, long window, long rate) {
        sender.transport =
                sender.transport.with(
                        _ -> new Fixed(signal, window, rate, roundTrips), List.of(), Map.of());
        fabric.startSwitch();
        return fabric.dataOf(receiver.start(Load.WRITE_BYTES), sender.start(Load.WRITE_BYTES));
    }

    private double bytesPerSecond(TransportMode transport, Remote data) {
        List<Load> loads = List.of(Load.of(sender, transport, 0, data));
        fabric.run(10 * MS);
        return Load.measure(fabric, 100 * MS, loads)[0] / Byte.SIZE;
    }
}
