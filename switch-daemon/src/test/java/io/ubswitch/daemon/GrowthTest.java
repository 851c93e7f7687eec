package io.ubswitch.daemon;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.RouteGroups;
import io.ubswitch.daemon.pipeline.Pipeline;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** What a switch ten times as large costs, in allocated bytes, which no busy machine changes. */
@Tag("long")
@Isolated
class GrowthTest {
    private static final String ONE_ROUTE = "adding one route";

    @TempDir Path directory;

    @Test
    void tenTimesTheRoutesCostTenTimesAsMuchAndOneMoreCostsTheSame() throws Exception {
        costs(2, 100); // This loads the classes.
        Map<String, Long> usual = costs(2, 20_000);
        Map<String, Long> tenfold = costs(2, 200_000);

        usual.forEach((job, bytes) -> assertThat(tenfold.get(job)).as(job).isLessThan(12 * bytes));
        assertThat(tenfold.get(ONE_ROUTE)).isLessThan(2 * usual.get(ONE_ROUTE));
    }

    @Test
    void tenTimesThePortsCostTenTimesAsMuch() throws Exception {
        costs(2, 100);
        Map<String, Long> usual = costs(32, 100);
        Map<String, Long> tenfold = costs(320, 100);

        usual.forEach((job, bytes) -> assertThat(tenfold.get(job)).as(job).isLessThan(12 * bytes));
    }

    private Map<String, Long> costs(int ports, int routes) throws Exception {
        Path home = Files.createTempDirectory(directory, "switch");
        String text = text(home, ports, routes);
        var meter = new Meter();
        SwitchConfig config = ConfigReader.parse(text, "f");
        meter.charge("reading the file");
        Daemon.start(config, Pipeline::start).close();
        meter.charge("a first start");
        try (var _ = Daemon.start(config, Pipeline::start);
                var client = ControlClient.connect(home)) {
            meter.charge("a restart");
            client.commit(Edits.addRoute("0xffffff", "p0", 1));
            meter.charge(ONE_ROUTE);
            var moved = config.routes().stream().map(it -> new Route(it.to(), List.of("p1"), 1));
            client.call(
                    Request.CONFIG_APPLY,
                    Map.of(
                            "settings", ConfigWriter.toTree(config.withRoutes(List.of())),
                            "routes", RouteGroups.write(Route.byDestination(moved.toList()))));
            meter.charge("applying other routes");
            client.call(Request.CONFIG_ROLLBACK, Map.of());
            meter.charge("a rollback");
            assertThat(client.ports()).hasSize(ports);
            meter.charge("listing the ports");
        }
        return meter.costs;
    }

    /** Each port has a loopback address of its own. */
    private static String text(Path home, int ports, int routes) throws Exception {
        int udp = FreePort.udp();
        String port =
                "- {name: p%d, type: raw, listen: '127.1.%d.%d:%d', peer: '127.2.0.1:%4$d'}\n";
        return "name: sw\nrun-dir: %1$s\nstate-dir: %1$s\nports:\n".formatted(home)
                + IntStream.range(0, ports)
                        .mapToObj(n -> port.formatted(n, n / 200, 1 + n % 200, udp))
                        .collect(joining())
                + IntStream.rangeClosed(1, routes)
                        .mapToObj("- {to: %d, via: p0}\n"::formatted)
                        .collect(joining("", "routes:\n", ""));
    }

    private static final class Meter {
        final Map<String, Long> costs = new LinkedHashMap<>();
        private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        private long bytes = threads.getTotalThreadAllocatedBytes();

        void charge(String job) {
            long now = threads.getTotalThreadAllocatedBytes();
            costs.put(job, now - bytes);
            bytes = now;
        }
    }
}
