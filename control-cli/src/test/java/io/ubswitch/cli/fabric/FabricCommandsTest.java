package io.ubswitch.cli.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.cli.Result;
import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.Daemon;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.pipeline.Pipeline;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.management.message.Guid;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two daemons in this JVM, with ports only. The hosts' ports are not trusted. */
class FabricCommandsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String SWITCH =
            """
            name: %1$s
            run-dir: %2$s/%1$s
            state-dir: %2$s/%1$s
            ports:
              - {name: trunk, listen: %3$s, peer: %4$s, link-timeout: 60s, failover: off}
              - {name: host, listen: %5$s, peer: %6$s, link-timeout: 60s, failover: off, trusted: false}
            """;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private Lab lab;
    private FreePorts free;

    @BeforeEach
    void start() throws IOException {
        lab = Lab.open();
        free = lab.onFreePorts(ports -> ports);
        startSwitch("a", "b");
        startSwitch("b", "a");
    }

    @AfterEach
    void stop() throws Exception {
        try (Lab _ = lab) {
            while (!parts.isEmpty()) {
                parts.pop().close();
            }
        }
    }

    @Test
    void aManagerInTheForegroundAddressesAndRoutesWhatItAdmits() throws Exception {
        Path settings =
                Files.writeString(
                        lab.directory().resolve("manager.yaml"),
                        """
                        admit: listed
                        ipv4-network: 11.0.0.0/8
                        nodes: [{name: b, cna: 0x20}, {name: near, cna: 0x101, upi: 7}, {name: far, cna: 0x202, upi: 7}]
                        """);
        var manage =
                new FutureTask<>(
                        () -> on("a", "fabric", "manage", "--config", settings.toString()));
        Thread manager = Thread.ofPlatform().daemon().start(manage);
        parts.push(manager::interrupt);

        assertThatThrownBy(
                        () -> host("stranger", "b").addressTimeout(Duration.ofMillis(200)).open())
                .hasMessageContaining("stranger")
                .hasMessageContaining("within 0.2 s");
        Context near = keep(host("near", "a").headerFormat(HeaderFormat.IPV4).open());
        Context far = keep(host("far", "b").headerFormat(HeaderFormat.IPV4).open());
        assertThat(List.of(near.cna(), far.cna())).containsExactly(0x101, 0x202);
        near.awaitPeer(0x202, PATIENCE);
        assertThat(on("a", "traceroute", "-W", "60", "0x202", "--from", "0x101").out())
                .containsPattern("1 +a +0x001000 +host +trunk");
        assertThat(on("a", "traceroute", "-W", "60", "11.0.2.2", "--from", "11.0.1.1").out())
                .containsPattern("1 +a +0x001000 +host +trunk")
                .contains("arrived");
        assertThat(on("a", "traceroute", "-W", "60", "fd00::202").out()).contains("arrived");
        assertThat(on("a", "fabric", "manage").err()).contains("another fabric manager is using");

        assertThat(on("b", "fabric", "show").out().replaceAll(" +", " "))
                .startsWith("Fabric manager: a\n")
                .contains("b switch managed 0x000020 11.0.0.32 1 " + Guid.ofSwitch("b"))
                .contains("far host managed 0x000202 11.0.2.2 7 " + Guid.ofEndpoint("far"))
                .contains("a trunk b trunk up ");
        JsonObject link = json(on("a", "fabric", "show", "--json")).objects("links").getLast();
        assertThat(link.objects("ends")).map(end -> end.text("node")).containsExactly("b", "far");
        assertThat(link.objects("ends").getFirst().number("rx_frames")).isPositive();
        assertThat(on("a", "fabric", "show", "--dot", "-").out()).contains("graph", "near");

        manager.interrupt();
        assertThat(manage.get().status()).isZero();
        assertThat(manage.get().out()).contains("far has joined as 0x000202");
        assertThat(on("b", "ping", "0x101", "-c", "1", "-W", "60").status()).isZero();
    }

    @Test
    void aHostThatIsNotAdmittedIsNamedAndFailsNoCheck() throws Exception {
        Path settings =
                Files.writeString(
                        lab.directory().resolve("manager.yaml"),
                        "{admit: listed, nodes: [{name: b}, {name: near}]}");
        Thread manager =
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> on("a", "fabric", "manage", "--config", settings.toString()));
        parts.push(manager::join);
        parts.push(manager::interrupt);
        keep(host("stranger", "b").cna(0x303).open());
        keep(host("near", "a").open());

        await().atMost(PATIENCE)
                .untilAsserted(
                        () ->
                                assertThat(on("a", "fabric", "check").out())
                                        .contains(
                                                "ok: all 6 pairs",
                                                "unchecked  stranger: not_admitted"));
    }

    @Test
    void aStaticRouteHidesTheManagedOneWhichIsNoCommit() throws Exception {
        assertThat(on("a", "switch", "set", "--fabric-manager", "true").status()).isZero();
        keep(host("near", "a").open());
        Context far = keep(host("far", "b").open());
        String to = Values.formatCna(far.cna());
        assertThat(routesOfA())
                .contains(
                        to + " trunk 1 1 manager",
                        "fd00::" + to.substring(4) + "/128 trunk 1 1 manager");
        assertThat(on("a", "config", "show").out()).contains("routes: []");

        on("a", "route", "add", to, "--via", "host");
        assertThat(routesOfA())
                .filteredOn(line -> line.startsWith(to))
                .containsExactly(to + " host 1 1 static");
        on("a", "route", "del", to);
        assertThat(on("a", "ping", to, "-c", "1", "-W", "60").status()).isZero();

        far.close();
        assertThat(keep(host("far", "b").open()).cna()).isEqualTo(far.cna());
    }

    @Test
    void aHostWithTwoPortsUsesTheOneThatLeadsToItsPeer() throws Exception {
        on("a", "switch", "set", "--fabric-manager", "true");
        on(
                "b",
                "port",
                "add",
                "second",
                "--listen",
                "" + free.address("second port"),
                "--peer",
                "" + free.address("second host"),
                "--failover",
                "off");
        Context far = keep(host("far", "b").open());
        Context both =
                keep(
                        host("both", "a")
                                .addPort(
                                        free.socketAddress("second host"),
                                        free.socketAddress("second port"),
                                        0x77)
                                .open());
        await().atMost(PATIENCE).until(() -> routesOfA().contains("0x000077 trunk 1 1 manager"));

        int bytes = 1 << 20;
        far.register(Arena.ofAuto().allocate(bytes, 64), 0, Access.WRITE).publish("sink");
        Jfc completions = both.createJfc();
        both.jetty(completions)
                .routing(Routing.PER_PACKET_SHORTEST)
                .create()
                .postWrite(
                        0,
                        both.register(Arena.ofAuto().allocate(bytes)),
                        0,
                        both.importSegment(far.cna(), "sink", 0, PATIENCE),
                        0,
                        bytes);
        var completion = new Completion();
        assertThat(completions.await(completion, PATIENCE)).isTrue();
        completion.orThrow();
        JsonObject trunk = json(on("a", "fabric", "show", "--json")).objects("links").getFirst();
        assertThat(trunk.objects("ends").getFirst().number("tx_bytes")).isLessThan(bytes / 4);
    }

    private List<String> routesOfA() {
        return on("a", "route", "list").out().replaceAll(" +", " ").lines().toList();
    }

    private void startSwitch(String name, String other) throws IOException {
        String text =
                SWITCH.formatted(
                        name,
                        lab.directory(),
                        free.address(name),
                        free.address(other),
                        free.address(name + " port"),
                        free.address(name + " host"));
        try {
            keep(Daemon.start(ConfigReader.parse(text, name), Pipeline::start));
        } catch (ConfigException e) {
            throw new AssertionError(e);
        }
    }

    private ContextBuilder host(String name, String leaf) {
        return Context.builder()
                .name(name)
                .listen(free.socketAddress(leaf + " host"))
                .peer(free.socketAddress(leaf + " port"));
    }

    private <T extends AutoCloseable> T keep(T part) {
        parts.push(part);
        return part;
    }

    private Result on(String daemon, String... words) {
        return Result.execute(
                Stream.concat(
                                Stream.of("--run-dir", lab.directory().resolve(daemon).toString()),
                                Stream.of(words))
                        .toArray(String[]::new));
    }

    private static JsonObject json(Result result) {
        return Json.parse(result.out().getBytes(UTF_8));
    }
}
