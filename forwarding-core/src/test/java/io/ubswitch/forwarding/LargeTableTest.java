package io.ubswitch.forwarding;

import static io.ubswitch.forwarding.Bench.MS;
import static io.ubswitch.forwarding.Frames.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LargeTableTest {
    @Test
    void everyKindOfFrameFaresAsWithFewRoutes() {
        var bench = new Bench();
        Host source = bench.rawHost();
        Host sink = bench.rawHost();
        bench.start();
        var toSink = new Paths(List.of(new Paths.Path(sink.index, 1, 1)));
        RouteTable routes = bench.core.routes();
        for (int n = 0; n < 5000; n++) {
            routes = routes.with(Prefix.cna(0x10_0000 + 97 * n, 24), toSink);
        }
        bench.core.publish(routes.with(Prefix.ipv4(0x0A00_0001, 32), toSink));
        bench.route(new Prefix(Prefix.Family.IPV6, 0xFD00L << 48, 0, 64), sink);

        source.send(2000, n -> frame().to(0x10_0000 + 97 * n + n % 2));
        List.of("10.0.0.1", "10.0.0.2", "fd00::1").forEach(to -> source.send(frame().to(to)));
        List.of(3, 4, 7).forEach(cfg -> source.send(frame().length(5).blank(cfg)));
        bench.run(MS);

        assertThat(sink.received).hasSize(1002);
        assertThat(bench.drops())
                .isEqualTo(Map.of(DropReason.NO_ROUTE, 1001L, DropReason.MALFORMED, 3L));
    }
}
