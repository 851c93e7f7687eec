package io.ubswitch.daemon.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.Tracer;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.link.RawLink;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A switch without threads, whose ports a, b and mapping lead up. All frames leave by b. */
class NarratorTest {
    private static final Prefix DESTINATION = Prefix.cna(0x202, 24);

    private final PortSettings a = port("a", LaneMaps.NONE);
    private final PortSettings b = port("b", LaneMaps.NONE);
    private final PortSettings mapping =
            port("mapping", new LaneMaps(Map.of(3, 6), Map.of(), Map.of()));
    private final PortSettings host = port("host", LaneMaps.NONE);
    private final SwitchSettings settings =
            new SwitchSettings(
                    "sw", 1, SwitchSettings.NO_TIMEOUT, false, 1, List.of(a, b, mapping, host));
    private final Switch core = new Switch(settings, Arena.ofAuto(), _ -> {});

    @BeforeEach
    void route() {
        core.publish(
                RouteTable.EMPTY.with(DESTINATION, new Paths(List.of(new Paths.Path(1, 1, 1)))));
        core.publishUpPorts(BitSet.valueOf(new long[] {0b0111}));
    }

    @Test
    void tellsTheLaneStepOfAValleyFromALaneMap() {
        assertThat(steps(rehearse("host", 3))).contains("lane: stays on VL 3");
        assertThat(steps(rehearse("a", 3)))
                .containsSequence(
                        "path: port b, the only choice",
                        "lane: moves from VL 3 to VL 4 in a valley: ports a and b both lead up")
                .endsWith("send: by port b on VL 4; changed: lph.vl 3 to 4");
        assertThat(steps(rehearse("mapping", 0)))
                .containsSequence(
                        "lane: the ingress port maps its SL or DSCP to VL 6",
                        "lane: moves from VL 6 to VL 7 in a valley: ports mapping and b both lead"
                                + " up");
    }

    @Test
    void theLastLaneEndsInAValley() {
        assertThat(steps(rehearse("a", 15)))
                .endsWith(
                        "route: matches 0x000202, via b (up, cost 1)",
                        "path: a port that leads up, as the ingress port does: a valley",
                        "lane: dropped as lane_limit at port a: there is no lane above VL 15");
    }

    @Test
    void namesAFabricManagersRoute() {
        JsonObject trace = tell(core.tracer(DESTINATION::equals), rehearse("host", 0));

        assertThat(trace.text("origin")).isEqualTo("manager");
        assertThat(trace.objects("steps").get(3).text("decision"))
                .isEqualTo("matches the fabric manager's route to 0x000202, via b (up, cost 1)");
    }

    @Test
    void namesNoPortThatHasTakenTheNumberOfTheFramesOwn() {
        List<Sighting> journey = rehearse("host", 0);

        core.prepare(settings.withPorts(List.of(a, port("new", LaneMaps.NONE), mapping, host)))
                .apply();

        assertThat(steps(journey))
                .containsSequence(
                        "route: matches 0x000202, whose ports have changed since", "path: port b");
    }

    /** A frame of SL 3 to the destination. */
    private List<Sighting> rehearse(String ingress, int lane) {
        var frame =
                MemorySegment.ofArray(
                        HexFormat.of()
                                .parseHex(
                                        "0067802d00010100020280025a320200000001000002000000090000000061c96b7b"));
        Lph.setVl(frame, 0, lane);
        return core.tracer(_ -> false).rehearse(ingress, frame);
    }

    private List<String> steps(List<Sighting> journey) {
        return tell(core.tracer(_ -> false), journey).objects("steps").stream()
                .map(step -> step.text("stage") + ": " + step.text("decision"))
                .toList();
    }

    private static JsonObject tell(Tracer tracer, List<Sighting> journey) {
        return Json.parse(Json.toBytes(Narrator.tell(tracer, journey, false)));
    }

    private static PortSettings port(String name, LaneMaps lanes) {
        PortSettings vacant = PortSettings.VACANT;
        return new PortSettings(
                name,
                vacant.sink(),
                (sink, listener) -> new RawLink(sink, listener, Arena.ofAuto()),
                0,
                new PortPolicy(Partitions.OPEN, lanes, true),
                vacant.queues(),
                false);
    }
}
