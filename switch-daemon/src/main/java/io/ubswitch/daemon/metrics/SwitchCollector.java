package io.ubswitch.daemon.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import io.ubswitch.daemon.Dataplane;
import io.ubswitch.daemon.LinkStatus;
import io.ubswitch.daemon.PortStatus;
import io.ubswitch.daemon.Version;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.ToLongFunction;

/** Reads, at each scrape, the counters that the forwarding threads own. */
final class SwitchCollector extends Collector {
    private static final List<String> PORT = List.of("port");

    private final String switchName;
    private final Dataplane dataplane;
    private final IntSupplier routeCount;

    SwitchCollector(String switchName, Dataplane dataplane, IntSupplier routeCount) {
        this.switchName = switchName;
        this.dataplane = dataplane;
        this.routeCount = routeCount;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        var ports = new Ports(dataplane.ports());
        return List.of(
                new GaugeMetricFamily(
                                "ubswitch_build_info",
                                "Always 1; the labels describe the daemon.",
                                List.of("switch", "version", "java_version"))
                        .addMetric(
                                List.of(switchName, Version.number(), Runtime.version().toString()),
                                1),
                new GaugeMetricFamily(
                        "ubswitch_routes", "Route entries in force.", routeCount.getAsInt()),
                new CounterMetricFamily(
                        "ubswitch_forwarding_allocated_bytes_total",
                        "Heap allocated by the forwarding threads.",
                        (double) dataplane.forwardingAllocatedBytes()),
                ports.gauge("ubswitch_port_up", "1 if the port is up.", port -> port.up() ? 1 : 0),
                ports.gauge(
                        "ubswitch_port_quiet",
                        "1 if the link is up but its peer has stopped answering.",
                        port -> port.link().filter(LinkStatus::isQuiet).isPresent() ? 1 : 0),
                ports.counter(
                        "ubswitch_port_rx_frames_total", "Frames received.", PortStatus::rxFrames),
                ports.counter(
                        "ubswitch_port_rx_bytes_total",
                        "Bytes of frames received.",
                        PortStatus::rxBytes),
                ports.counter(
                        "ubswitch_port_tx_frames_total", "Frames sent.", PortStatus::txFrames),
                ports.counter(
                        "ubswitch_port_tx_bytes_total",
                        "Bytes of frames sent.",
                        PortStatus::txBytes),
                ports.counter(
                        "ubswitch_port_local_frames_total",
                        "Received frames that were addressed to the switch.",
                        PortStatus::localFrames),
                ports.counter(
                        "ubswitch_port_unheard_frames_total",
                        "Local frames that came faster than the switch could read them.",
                        PortStatus::unheardFrames),
                ports.counter(
                        "ubswitch_port_originated_frames_total",
                        "Frames that the switch made itself.",
                        PortStatus::originatedFrames),
                ports.by(
                        "reason",
                        "ubswitch_dropped_frames_total",
                        "Frames dropped; 'ubswitch explain REASON' gives the cause.",
                        PortStatus::drops),
                ports.by(
                        "kind",
                        "ubswitch_port_injected_faults_total",
                        "Faults injected on purpose.",
                        PortStatus::injectedFaults),
                ports.counter(
                        "ubswitch_port_socket_drops_total",
                        "Datagrams that the kernel dropped for want of socket buffer.",
                        PortStatus::socketDrops),
                ports.by(
                        "reason",
                        "ubswitch_port_refused_datagrams_total",
                        "Datagrams that were not the link's; 'ubswitch explain REASON' gives the"
                                + " cause.",
                        PortStatus::refusedDatagrams),
                ports.counter(
                        "ubswitch_port_retransmits_total",
                        "Datagrams that the link sent again.",
                        PortStatus::retransmits),
                ports.counter(
                        "ubswitch_port_link_ups_total",
                        "Times that the link has come up.",
                        PortStatus::linkUps),
                ports.counter(
                        "ubswitch_port_marked_frames_total",
                        "Frames marked for congestion.",
                        PortStatus::markedFrames),
                ports.gauge(
                        "ubswitch_port_queued_bytes",
                        "Bytes that wait in the port's VL queues.",
                        PortStatus::queuedBytes));
    }

    /** One reading of every port, so that a scrape's series agree with each other. */
    private record Ports(List<PortStatus> all) {
        MetricFamilySamples counter(String name, String help, ToLongFunction<PortStatus> value) {
            var family = new CounterMetricFamily(name, help, PORT);
            all.forEach(
                    port ->
                            family.addMetric(
                                    List.of(port.name()), (double) value.applyAsLong(port)));
            return family;
        }

        MetricFamilySamples gauge(String name, String help, ToLongFunction<PortStatus> value) {
            var family = new GaugeMetricFamily(name, help, PORT);
            all.forEach(
                    port ->
                            family.addMetric(
                                    List.of(port.name()), (double) value.applyAsLong(port)));
            return family;
        }

        MetricFamilySamples by(
                String label,
                String name,
                String help,
                Function<PortStatus, Map<String, Long>> counts) {
            var family = new CounterMetricFamily(name, help, List.of("port", label));
            for (PortStatus port : all) {
                counts.apply(port)
                        .forEach(
                                (value, count) ->
                                        family.addMetric(
                                                List.of(port.name(), value), count.doubleValue()));
            }
            return family;
        }
    }
}
