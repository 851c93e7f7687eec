package io.ubswitch.perf.compare;

import static io.ubswitch.perf.compare.Entrant.LIBFABRIC;
import static io.ubswitch.perf.compare.Entrant.OPEN_VSWITCH;
import static io.ubswitch.perf.compare.Entrant.OWN_RELAY;
import static io.ubswitch.perf.compare.Entrant.UCX;
import static io.ubswitch.perf.compare.Entrant.UDPRELAY;
import static io.ubswitch.perf.compare.Goal.Bound.AT_LEAST;
import static io.ubswitch.perf.compare.Goal.Bound.AT_LEAST_WITHOUT_LOSS;
import static io.ubswitch.perf.compare.Goal.Bound.AT_MOST;
import static io.ubswitch.perf.compare.Goal.Bound.BELOW;
import static io.ubswitch.perf.compare.Metric.BANDWIDTH;
import static io.ubswitch.perf.compare.Metric.MEAN;
import static io.ubswitch.perf.compare.Metric.MEDIAN;
import static io.ubswitch.perf.compare.Metric.RATE;
import static io.ubswitch.perf.compare.Metric.TAIL;

import io.ubswitch.perf.forward.FrameSizes;
import io.ubswitch.perf.forward.Load;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Everything that is compared, and the targets. */
final class Rows {
    private static final int MANY_FLOWS = 64;

    static final List<Row> ALL =
            List.of(
                    offloaded(64, 0.6),
                    offloaded(1400, 0.85),
                    offloaded(4200, 0.85),
                    betweenNamespaces("gso-ovs", "GSO and GRO", Traffic.raw(stream(1400)), 10),
                    besideRelays(
                                    "single",
                                    "raw ports, one datagram at a time, 1,400 B",
                                    Traffic.oneAtATime(stream(1400)),
                                    "--mode",
                                    "simple")
                            .aiming(UDPRELAY, RATE, AT_LEAST, 1),
                    betweenNamespaces(
                            "single-ovs",
                            "one datagram at a time",
                            Traffic.oneAtATime(stream(1400)),
                            1.8),
                    besideRelays(
                                    "credits",
                                    "udp ports with credits, mixed sizes, 4,096 flows, 1,500-byte"
                                            + " path",
                                    Traffic.credited(
                                            Load.of(FrameSizes.IMIX).withFlows(4096), 1500),
                                    "--mode",
                                    "mmsg")
                            .aiming(UDPRELAY, RATE, AT_LEAST_WITHOUT_LOSS, 8),
                    besideRelays(
                                    "ping",
                                    "Latency through the switch, back-to-back pings of 64 B",
                                    Traffic.oneAtATime(Load.of(FrameSizes.of(64)).withWindow(1)),
                                    "--mode",
                                    "simple",
                                    "--spin")
                            .aiming(UDPRELAY, MEDIAN, AT_MOST, 1.25)
                            .aiming(UDPRELAY, TAIL, AT_MOST, 2),
                    Row.of(
                                    "write-direct",
                                    "Write of 64 KiB, no switch, beside a put over TCP",
                                    Endpoints.pinned("write_bw -s 64K --direct"))
                            .beside(UCX, Ucx.overTcp("ucp_put_bw", 65_536))
                            .aiming(UCX, BANDWIDTH, AT_LEAST, 2),
                    Row.of(
                                    "write-switched",
                                    "Write of 64 KiB through the switch, beside that put with none",
                                    Endpoints.pinned("write_bw -s 64K"))
                            .beside(UCX, Ucx.overTcp("ucp_put_bw", 65_536))
                            .aiming(UCX, BANDWIDTH, AT_LEAST, 1),
                    Row.of(
                                    "messages",
                                    "8-byte messages, no switch, beside TCP",
                                    Endpoints.pinned("send_bw -s 8 -T 512 -Q 64 --direct"))
                            .beside(UCX, Ucx.overTcp("tag_bw", 8))
                            .aiming(UCX, RATE, AT_LEAST, 10),
                    Row.of(
                                    "latency",
                                    "8-byte latency, no switch, beside TCP and udp;ofi_rxd",
                                    Endpoints.pinned("send_lat -s 8 --direct"))
                            .beside(UCX, Ucx.overTcp("tag_lat", 8))
                            .beside(LIBFABRIC, Libfabric.pingPong(8))
                            .aiming(UCX, MEDIAN, BELOW, 1)
                            .aiming(LIBFABRIC, MEAN, BELOW, 1),
                    Row.of(
                                    "ipc-latency",
                                    "8-byte latency on Aeron IPC, no switch, beside shared memory",
                                    Endpoints.pinned("send_lat -s 8 --direct --port-type aeron"))
                            .beside(UCX, Ucx.inSharedMemory("tag_lat", 8))
                            .aiming(UCX, MEDIAN, AT_MOST, 3),
                    Row.of(
                                    "ipc-messages",
                                    "8-byte messages on Aeron IPC, no switch, beside shared memory",
                                    Endpoints.pinned(
                                            "send_bw -s 8 -T 512 -Q 64 --direct --port-type aeron"))
                            .beside(UCX, Ucx.inSharedMemory("tag_bw", 8))
                            .aiming(UCX, RATE, AT_LEAST, 0.5),
                    Row.of(
                                    "two-cores",
                                    "One-way latency of a switch and two endpoints on two cores",
                                    Endpoints.sharingTwoCores("send_lat -s 8"))
                            .aiming(null, MEDIAN, BELOW, 50));

    private Rows() {}

    static Optional<Row> named(String name) {
        return ALL.stream().filter(row -> row.name().equalsIgnoreCase(name.strip())).findAny();
    }

    private static Load stream(int frameBytes) {
        return Load.of(FrameSizes.of(frameBytes)).withFlows(MANY_FLOWS);
    }

    private static Row offloaded(int frameBytes, double share) {
        String work = String.format(Locale.ROOT, "raw ports, GSO and GRO, %,d B", frameBytes);
        Traffic traffic = Traffic.raw(stream(frameBytes));
        return besideRelays("gso-" + frameBytes, work, traffic, "--mode", "gso")
                .aiming(UDPRELAY, RATE, AT_LEAST, share);
    }

    private static Row besideRelays(String name, String work, Traffic traffic, String... flags) {
        return Row.of(name, work, Devices.switchOnLoopback(traffic))
                .beside(UDPRELAY, Devices.udprelay(traffic, List.of(flags)))
                .beside(OWN_RELAY, Devices.ownRelay(traffic, List.of(flags)));
    }

    private static Row betweenNamespaces(String name, String how, Traffic traffic, double factor) {
        String work = "raw ports, " + how + ", 1,400 B, between namespaces";
        return Row.of(name, work, Devices.switchBetweenNamespaces(traffic))
                .beside(OPEN_VSWITCH, OpenVswitch.betweenNamespaces(traffic))
                .aiming(OPEN_VSWITCH, RATE, AT_LEAST, factor);
    }
}
