package io.ubswitch.lab.up;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.read.Plans;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SupervisorTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir Path root;
    private LabHome home;

    @BeforeEach
    void chooseHome() {
        home = new LabHome(root);
    }

    @Test
    void hostsAttachWithoutAddressesAndTheirTrafficGoesRoundACut() throws Exception {
        long daemon;
        try (var _ =
                        start(
                                "{topology: 'ring:3', events: [{at: 1ms, slow: [s0, s2], rate:"
                                        + " 90mbit}]}",
                                Mode.SHARED);
                Context one = attach(1).name("h1").open();
                Context other = attach(2).name("h2").open()) {
            assertThat(List.of(one.cna(), other.cna())).containsExactly(2, 3);
            daemon = status().objects("switches").getFirst().number("pid");

            await().atMost(PATIENCE).until(() -> link("s0", "s2").has("bits_per_second"));
            assertThat(home.changeLink("lab", "s2", "s1", LinkEvent.Kind.CUT, 0))
                    .extracting(link -> link.text("state"))
                    .containsExactly("cut");
            copy(one, other);

            assertThat(link("s1", "s2").text("state")).isEqualTo("cut");
            assertThat(link("s0", "s2").number("bits_per_second")).isEqualTo(90_000_000);
            try (var s0 = ControlClient.connect(home.runDirOf("lab", "s0"))) {
                assertThat(s0.ports())
                        .filteredOn(port -> port.txBytes() >= 100_000)
                        .extracting(PortStatus::name)
                        .contains("s2");
            }
            home.changeLink("lab", "s1", "s2", LinkEvent.Kind.RESTORE, 0);
            await().atMost(PATIENCE).until(() -> link("s1", "s2").text("state").equals("up"));
            assertThatThrownBy(() -> home.changeLink("lab", "h0", "s1", LinkEvent.Kind.CUT, 0))
                    .hasMessage("no link joins 'h0' and 's1'; name two neighbours");
            assertThatThrownBy(() -> start("topology: line:1", Mode.AUTO))
                    .hasMessageStartingWith("a lab called lab is up");
            assertThat(status().text("state")).isEqualTo("up");
        }

        assertThat(ProcessId.of(daemon)).isEmpty();
        assertThat(root.toFile().list()).containsExactly(".lock");
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"DAEMONS", "SHARED"})
    void givenRoutesLeadThroughAHostThatRelays(Mode mode) throws Exception {
        String yaml =
                """
                hosts: [a, b, c]
                links: [{between: [a, b], delay: 2ms}, {between: [b, c], rate: 100mbit}]
                settings: {scheduler: weighted, weights: {0: 3}, flow-control: shared, spray: true}
                routes:
                  - {at: a, to: c, via: b}
                  - {at: b, to: c, via: c}
                  - {at: c, to: a, via: b}
                  - {at: b, to: a, via: a}
                """;
        try (var _ = start(yaml, mode);
                Context a = attach(0).cna(1).open();
                Context c = attach(2).cna(3).open()) {
            copy(a, c);

            assertThat(status().has("manager")).isFalse();
            assertThat(status().texts("ignored")).contains("spray").doesNotContain("flow-control");
            assertThat(status().objects("switches"))
                    .extracting(each -> each.text("name"))
                    .containsExactly("a-switch", "b-switch", "c-switch");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    {hosts: [a, b, c], links: [{between: [a, b]}]} | AUTO    | no path joins a and c
                    topology: line:130             | AUTO    | up to 66 hops from its centre, and a manager reaches 64
                    topology: ring:65              | DAEMONS | 65 switches are more than the 64 that may be daemons
                    topology: leaf-spine:64x32     | AUTO    | links, and a live lab may have 1024
                    """)
    void aLabThatCannotWorkIsRefusedAtOnce(String yaml, Mode mode, String message) {
        assertThatThrownBy(() -> start(yaml, mode)).hasMessageContaining(message);

        assertThat(root).isEmptyDirectory();
    }

    private Supervisor start(String yaml, Mode mode) throws Exception {
        return Supervisor.start(home, "lab", Plans.parse(yaml, "lab.yaml"), mode);
    }

    private JsonObject status() throws IOException {
        return home.status("lab");
    }

    private JsonObject link(String... between) throws IOException {
        return status().objects("links").stream()
                .filter(link -> link.texts("between").containsAll(List.of(between)))
                .findFirst()
                .orElseThrow();
    }

    private ContextBuilder attach(int host) throws IOException {
        JsonObject slot = status().objects("hosts").get(host);
        return Context.builder()
                .listen(address(slot.text("listen")))
                .peer(address(slot.text("via")))
                .peerTimeout(PATIENCE);
    }

    private static InetSocketAddress address(String text) {
        var parts = HostPort.parse(text);
        return new InetSocketAddress(parts.host(), parts.port());
    }

    private static void copy(Context from, Context to) throws Exception {
        MemorySegment sent = Arena.ofAuto().allocate(100_000).fill((byte) 7);
        MemorySegment landing = Arena.ofAuto().allocate(sent.byteSize());
        to.register(landing, 1, Access.WRITE).publish("board");

        from.createAsyncJetty().write(sent, from.importSegment(to.cna(), "board", 1, PATIENCE), 0);

        assertThat(landing.mismatch(sent)).isEqualTo(-1);
    }
}
