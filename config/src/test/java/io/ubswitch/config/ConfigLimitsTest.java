package io.ubswitch.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.config.edit.Editor;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each size of a config is tried at its limit and just past it. */
class ConfigLimitsTest {
    private static final String PORT = "name: sw\nports:\n- name: a\n  listen: 1\n  peer: 2\n  ";
    private static final long MOST_ALLOCATED_BYTES = 512 << 20;

    static Stream<Arguments> limits() {
        String port = "{name: p%1$d, listen: %1$d, peer: 9999}";
        String tun = "name: sw\nports:\n- name: a\n  type: tun\n  device: t\n  ";
        return Stream.of(
                limit("name", 64, n -> "name: " + "n".repeat(n)),
                limit("ports", 1024, n -> "name: sw\nports: " + list(n, port)),
                limit("cpus", 4095, n -> "name: sw\ncpus: " + n),
                limit("npi", 4096, n -> PORT + "npi: " + list(n, "%d")),
                limit("npi", 0xFF_FFFF, n -> PORT + "npi: " + n),
                limit("lanes", 16, n -> PORT + "lanes: " + n),
                limit("mtu", 65_535, n -> PORT + "mtu: " + n),
                limit("queue-limit", 1 << 30, n -> PORT + "queue-limit: " + n),
                limit("rate", 10_000, n -> PORT + "rate: " + n + "gbit"),
                limit("weights", 1000, n -> PORT + "weights: {0: " + n + "}"),
                limit("link-timeout", 3600, n -> PORT + "link-timeout: " + n + "s"),
                limit("cost", 65_535, n -> PORT + "\nroutes: [{to: 1, via: a, cost: " + n + "}]"),
                limit("addresses", 256, n -> tun + "addresses: " + list(n, "'fd00::%x/64'")),
                limit("mtu", 10_136, n -> tun + "mtu: " + n),
                limit(
                        "nodes",
                        32_768,
                        n -> "name: sw\nfabric-manager:\n  nodes: " + list(n, "{name: h%d}")));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("limits")
    void theLimitIsTakenAndOneMoreIsRefused(String key, int limit, IntFunction<String> file)
            throws ConfigException {
        assertThat(ConfigReader.parse(file.apply(limit), "f").name()).isNotEmpty();

        assertThat(costOfRefusing(file.apply(limit + 1), key + ": "))
                .isLessThan(MOST_ALLOCATED_BYTES);
    }

    @Test
    void aValueTenTimesAsLongCostsTenTimesAsMuch() {
        long usual = costOfRefusing("name: " + "x".repeat(100_000), "is not a name");

        assertThat(costOfRefusing("name: " + "x".repeat(1_000_000), "is not a name"))
                .isLessThan(12 * usual);
    }

    @Test
    void onlyTheFirst200FaultsAreReported() {
        String routes = "name: sw\nroutes: " + list(201, "{to: %d, via: nowhere}");

        assertThatThrownBy(() -> ConfigReader.parse(routes, "f"))
                .hasMessageContaining("stopped after 200 faults");
    }

    @Test
    void aCommandCannotPassTheLimitOnRoutes() throws Exception {
        SwitchConfig settings = ConfigReader.parse(PORT, "f");
        List<Edit> oneMore = List.of(new Edit.AddRoute("1", List.of("a")));
        int limit = (int) HeapRoom.ROUTES.limit();

        assertThat(Editor.apply(settings, Map.of(), limit - 1, oneMore).routeChanges()).hasSize(1);
        assertThatThrownBy(() -> Editor.apply(settings, Map.of(), limit, oneMore))
                .hasMessageContaining("its limit of " + limit + " routes");
    }

    /** In allocated bytes, which a busy machine does not change. */
    private static long costOfRefusing(String file, String message) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThatThrownBy(() -> ConfigReader.parse(file, "f"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static Arguments limit(String key, int limit, IntFunction<String> file) {
        return Arguments.of(key, limit, file);
    }

    private static String list(int count, String item) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(item::formatted)
                .collect(joining(",\n    ", "[", "]"));
    }
}
