package io.ubswitch.config.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Destination;
import io.ubswitch.config.Fault;
import io.ubswitch.config.HeapRoom;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Route;
import io.ubswitch.config.RouteEdits;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.status.Syndrome;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EditorTest {
    private static final String A = "{name: a, listen: 9000, peer: 9001}";
    private static final String B = "{name: b, listen: 9002, peer: 9003, npi: [1, 7], rate: 1gbit}";
    private static final String ROUTES = "{to: 1, via: a}, {to: 2, via: [a, b]}, {to: 3, via: b}";

    private static SwitchConfig config(String settings, String ports, String routes)
            throws Exception {
        return ConfigReader.parse(
                "name: sw\n%s\nports: [%s]\nroutes: [%s]".formatted(settings, ports, routes),
                "test");
    }

    private static SwitchConfig running() throws Exception {
        return config("", A + "," + B, ROUTES);
    }

    private static Editor.Result apply(Edit... edits) throws Exception {
        List<Edit> sent = new ArrayList<>();
        for (Edit edit : edits) {
            sent.add(EditJson.read(EditJson.write(edit)));
        }
        assertThat(sent).containsExactly(edits);
        return Editor.apply(running(), Route.byDestination(running().routes()), 3, sent);
    }

    private static SwitchConfig edited(Edit... edits) throws Exception {
        Editor.Result result = apply(edits);
        var table = Route.byDestination(running().routes());
        RouteEdits.apply(result.routeChanges(), table);
        assertThat(result.routeCount()).isEqualTo(Route.flatten(table).size());
        return result.settings().withRoutes(Route.flatten(table));
    }

    private static EditException refusal(Edit... edits) {
        return catchThrowableOfType(EditException.class, () -> apply(edits));
    }

    private static Map<String, String> values(String... keysAndValues) {
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            values.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return values;
    }

    private static Edit set(String port, String... keysAndValues) {
        return new Edit.SetPort(port, values(keysAndValues), List.of(), false);
    }

    @Test
    void theManagersSettingsChangeOneAtATime() throws Exception {
        String nodes = "fabric-manager: {nodes: [{name: h1}], %s}";
        SwitchConfig running = config(nodes.formatted("sweep: 5s"), "", "");

        assertThat(withManager(running, "true")).isEqualTo(running);
        assertThat(withManager(running, "SWEEP=9s, ipv6-network:fd01::/104"))
                .isEqualTo(
                        config(nodes.formatted("sweep: 9s, ipv6-network: 'fd01::/104'"), "", ""));
        assertThat(withManager(running, "off")).isEqualTo(config("", "", ""));
        assertThat(withManager(config("", "", ""), "on"))
                .isEqualTo(config("fabric-manager: true", "", ""));
        assertThatThrownBy(() -> withManager(running, "up-down"))
                .hasMessageContaining("use true or false, or pairs such as");
        assertThatThrownBy(() -> withManager(running, "routin:up-down"))
                .hasMessageContaining("did you mean 'routing'?");
    }

    private static SwitchConfig withManager(SwitchConfig running, String text) throws Exception {
        var edit = new Edit.SetSwitch(values("fabric-manager", text), List.of());
        return Editor.apply(running, Map.of(), 0, List.of(edit)).settings();
    }

    @Test
    void aNewTypeDropsTheKeysThatItLacksUnlessTheyAreGivenOrEncrypt() throws Exception {
        assertThat(edited(set("b", "lanes", "2"), set("b", "device", "t0", "TYPE", "tun")))
                .isEqualTo(
                        config(
                                "",
                                A + ", {name: b, type: tun, device: t0, npi: [1, 7], rate: 1gbit}",
                                ROUTES));
        assertThat(refusal(set("a", "lanes", "2", "type", "raw")))
                .hasMessageContaining("lanes: a port of type raw has no such setting");
        assertThat(refusal(set("a", "key-file", "/k"), set("a", "type", "raw")))
                .hasMessageContaining("key-file: a port of type raw has no such setting");
    }

    @Test
    void editsMeanWhatTheSameKeysMeanInAFile() throws Exception {
        assertThat(
                        edited(
                                new Edit.AddRoute("4", List.of("c"), values("cost", "2"), false),
                                new Edit.AddPort(
                                        "c",
                                        values("type", "RAW", "listen", "9004", "peer", "9005"),
                                        false),
                                set("a", "VL_MAP", "0:1, 2=3", "npi", "[7/low]", "rate", "1 Gbps"),
                                set("a", "faults", "{loss: 1%}", "priority", "3,1"),
                                new Edit.SetPort("b", Map.of(), List.of("npi", "rate"), false),
                                new Edit.SetSwitch(
                                        values("log-level", "WARN", "queue-timeout", "off"),
                                        List.of())))
                .isEqualTo(
                        config(
                                "log-level: warn\nqueue-timeout: off",
                                """
                                {name: a, listen: 9000, peer: 9001, vl-map: {0: 1, 2: 3},
                                 npi: 7/low, rate: 1gbit, faults: {loss: 1%}, priority: [3, 1]},
                                 {name: b, listen: 9002, peer: 9003},
                                 {name: c, type: raw, listen: 9004, peer: 9005}\
                                """,
                                ROUTES + ", {to: 4, via: c, cost: 2}"));
    }

    @Test
    void onlyTheEndStateMustBeValid() throws Exception {
        assertThat(
                        edited(
                                set("b", "listen", "9000"),
                                new Edit.DeletePort("a", false, false),
                                new Edit.AddPort(
                                        "a", values("listen", "9002", "peer", "9001"), false)))
                .isEqualTo(
                        config(
                                "",
                                B.replace("9002", "9000") + "," + A.replace("9000", "9002"),
                                ROUTES));
    }

    @Test
    void everyFaultIsReportedWithItsEdit() {
        EditException refusal =
                refusal(
                        set("a", "listen", "9002"),
                        set("a", "rate", "fast"),
                        new Edit.AddRoute("5", List.of("spine")),
                        set("a", "ratte", "1gbit"),
                        set("a", "weights", "4"),
                        new Edit.SetSwitch(values("cpus", "1"), List.of()),
                        new Edit.DeletePort("aa", false, false),
                        new Edit.AddPort("c", values("listen", "9004"), false));

        assertThat(refusal.syndrome()).isEqualTo(Syndrome.VALUE_INVALID);
        assertThat(refusal.faults())
                .extracting(Fault::line)
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
        assertThat(refusal.getMessage())
                .containsSubsequence(
                        "listen: '9002' is taken by 127.0.0.1:9002 on port 'b'",
                        "rate: 'fast'",
                        "'spine' is not a port; the ports are a, b",
                        "unknown key 'ratte'; did you mean 'rate'?",
                        "weights: '4' is not a pair; write VL:N,...",
                        "'cpus' is read only at start",
                        "'aa' is not a port",
                        "'peer' is missing; add it, as in '--peer 127.0.0.1:9001'");
    }

    @Test
    void aPortThatRoutesUseGoesOnlyWithThem() throws Exception {
        EditException refusal = refusal(new Edit.DeletePort("a", false, false));

        assertThat(refusal.syndrome()).isEqualTo(Syndrome.PORT_IN_USE);
        assertThat(refusal).hasMessageContainingAll("0x000001 and 1 more", "--with-routes");
        assertThat(edited(new Edit.DeletePort("a", true, false)))
                .isEqualTo(config("", B, "{to: 2, via: b}, {to: 3, via: b}"));
    }

    @Test
    void whatIsThereOrMissingAlreadyIsRefusedUnlessAllowed() throws Exception {
        for (boolean isAllowed : List.of(true, false)) {
            Map<Edit, Syndrome> edits =
                    Map.of(
                            new Edit.AddPort("a", values("listen", "9000"), isAllowed),
                            Syndrome.ALREADY_THERE,
                            new Edit.AddRoute("2", List.of("b"), Map.of(), isAllowed),
                            Syndrome.ALREADY_THERE,
                            new Edit.AddPartition("7", List.of("b"), isAllowed),
                            Syndrome.ALREADY_THERE,
                            new Edit.SetPort("c", values("rate", "off"), List.of(), isAllowed),
                            Syndrome.PORT_UNKNOWN,
                            new Edit.DeletePort("c", false, isAllowed),
                            Syndrome.PORT_UNKNOWN,
                            new Edit.DeleteRoute("9", List.of(), isAllowed),
                            Syndrome.ROUTE_UNKNOWN,
                            new Edit.DeleteRoute("1", List.of("b"), isAllowed),
                            Syndrome.ROUTE_UNKNOWN,
                            new Edit.DeletePartition("7", List.of("a"), isAllowed),
                            Syndrome.PARTITION_UNKNOWN,
                            new Edit.DeletePartition("8", List.of(), isAllowed),
                            Syndrome.PARTITION_UNKNOWN);
            for (var edit : edits.entrySet()) {
                if (isAllowed) {
                    assertThat(apply(edit.getKey()).routeChanges()).isEmpty();
                    assertThat(edited(edit.getKey())).isEqualTo(running());
                } else {
                    assertThat(refusal(edit.getKey()).syndrome()).isEqualTo(edit.getValue());
                }
            }
        }
    }

    @Test
    void leavingTheLastPartitionDoesNotOpenThePort() throws Exception {
        assertThat(
                        edited(
                                new Edit.AddPartition("7/low", List.of("a", "b"), false),
                                new Edit.DeletePartition("1", List.of(), false),
                                new Edit.DeletePartition("7", List.of("a"), false)))
                .isEqualTo(
                        config(
                                "",
                                A.replace("}", ", npi: []}") + "," + B.replace("1, 7", "7/low"),
                                ROUTES));
    }

    @Test
    void aRouteWithFarMorePortsThanASwitchHasIsRefusedAsAWhole() {
        List<String> ports = IntStream.range(0, 2049).mapToObj("p%d"::formatted).toList();

        assertThat(refusal(new Edit.AddRoute("9", ports)))
                .hasMessageContaining("the route names too many ports");
    }

    @Test
    void aRouteEditNeverWalksTheTable() throws Exception {
        var unwalkable =
                new AbstractMap<Destination, List<Route>>() {
                    @Override
                    public List<Route> getOrDefault(Object to, List<Route> usual) {
                        return usual;
                    }

                    @Override
                    public Set<Entry<Destination, List<Route>>> entrySet() {
                        throw new AssertionError("walked");
                    }
                };
        List<Edit> edits = List.of(new Edit.AddRoute("9", List.of("a")), set("a", "rate", "1gbit"));

        assertThat(Editor.apply(running(), unwalkable, 5, edits).routeChanges())
                .containsOnlyKeys(Destination.cna(9));
        assertThatThrownBy(
                        () -> Editor.apply(running(), unwalkable, SwitchConfig.MAX_ROUTES, edits))
                .hasMessageContaining("limit of " + HeapRoom.ROUTES.limit() + " routes");
    }

    @Test
    void jsonThatIsNotAnEditIsRefused() {
        for (Map<String, Object> json :
                List.<Map<String, Object>>of(
                        Map.of("op", "port paint", "target", "a"),
                        Map.of("op", "port del"),
                        Map.of("op", "port del", "target", "a", "force", true),
                        Map.of("op", "port del", "target", "a", "if_exists", "yes"),
                        Map.of("op", "route del", "target", "1", "ports", List.of()),
                        Map.of("op", "switch set", "set", Map.of("cna", List.of(1))))) {
            assertThatThrownBy(() -> EditJson.read(json)).isInstanceOf(InvalidValueException.class);
        }
    }
}
