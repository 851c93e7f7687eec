package io.ubswitch.daemon.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.status.LinkStatus;
import io.ubswitch.daemon.status.PortStatus;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads, at each scrape, the counters that the forwarding threads own. */
final class SwitchCollector extends Collector {
    private final ConfigMetrics config;
    private final Dataplane dataplane;

    SwitchCollector(ConfigMetrics config, Dataplane dataplane) {
        this.config = config;
        this.dataplane = dataplane;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        // One reading of every port, so that a scrape's series agree with each other.
        Series<PortStatus> ports = Series.of(dataplane.ports(), "port", PortStatus::name);
        List<Supplier<MetricFamilySamples>> all = new ArrayList<>();
        config.collect().forEach(family -> all.add(() -> family));
        all.addAll(portMetrics(ports));
        all.addAll(LaneMetrics.of(ports));
        PipelineMetrics.of(dataplane.pipelines()).forEach(family -> all.add(() -> family));
        all.add(
                () ->
                        new CounterMetricFamily(
                                "ubswitch_forwarding_allocated_bytes_total",
                                "Heap allocated by the forwarding threads.",
                                (double) dataplane.forwardingAllocatedBytes()));
        return madeAsTheyAreRead(all);
    }

    /**
     * A large switch's samples, alive all at once, would outgrow the survivor space, and so bring
     * on full collections, which stop forwarding for long.
     */
    private static List<MetricFamilySamples> madeAsTheyAreRead(
            List<Supplier<MetricFamilySamples>> families) {
        return new AbstractList<>() {
            @Override
            public MetricFamilySamples get(int index) {
                return families.get(index).get();
            }

            @Override
            public int size() {
                return families.size();
            }
        };
    }

    private static List<Supplier<MetricFamilySamples>> portMetrics(Series<PortStatus> ports) {
        return List.of(
                () ->
                        ports.gauge(
                                "ubswitch_port_up",
                                "1 if the port is up.",
                                port -> port.up() ? 1 : 0),
                () ->
                        ports.gauge(
                                "ubswitch_port_quiet",
                                "1 if the link is up but its peer has stopped answering.",
                                port ->
                                        port.link().filter(LinkStatus::isQuiet).isPresent()
                                                ? 1
                                                : 0),
                () ->
                        ports.counter(
                                "ubswitch_port_rx_frames_total",
                                "Frames received.",
                                PortStatus::rxFrames),
                () ->
                        ports.counter(
                                "ubswitch_port_rx_bytes_total",
                                "Bytes of frames received.",
                                PortStatus::rxBytes),
                () ->
                        ports.counter(
                                "ubswitch_port_tx_frames_total",
                                "Frames sent.",
                                PortStatus::txFrames),
                () ->
                        ports.counter(
                                "ubswitch_port_tx_bytes_total",
                                "Bytes of frames sent.",
                                PortStatus::txBytes),
                () ->
                        ports.counter(
                                "ubswitch_port_local_frames_total",
                                "Received frames that were addressed to the switch.",
                                PortStatus::localFrames),
                () ->
                        ports.counter(
                                "ubswitch_port_unheard_frames_total",
                                "Local frames that came faster than the switch could read them.",
                                PortStatus::unheardFrames),
                () ->
                        ports.counter(
                                "ubswitch_port_originated_frames_total",
                                "Frames that the switch made itself.",
                                PortStatus::originatedFrames),
                () ->
                        ports.counterBy(
                                "reason",
                                "ubswitch_dropped_frames_total",
                                "Frames dropped; 'ubswitch explain REASON' gives the cause.",
                                PortStatus::drops),
                () ->
                        ports.counterBy(
                                "kind",
                                "ubswitch_port_injected_faults_total",
                                "Faults injected on purpose.",
                                PortStatus::injectedFaults),
                () ->
                        ports.counter(
                                "ubswitch_port_socket_drops_total",
                                "Datagrams that the kernel dropped for want of socket buffer.",
                                PortStatus::socketDrops),
                () ->
                        ports.counterBy(
                                "reason",
                                "ubswitch_port_refused_datagrams_total",
                                "Datagrams that were not the link's; 'ubswitch explain REASON'"
                                        + " gives the cause.",
                                PortStatus::refusedDatagrams),
                () ->
                        ports.counter(
                                "ubswitch_port_retransmits_total",
                                "Datagrams that the link sent again.",
                                PortStatus::retransmits),
                () ->
                        ports.counter(
                                "ubswitch_port_link_ups_total",
                                "Times that the link has come up.",
                                PortStatus::linkUps),
                () ->
                        ports.counter(
                                "ubswitch_port_marked_frames_total",
                                "Frames marked for congestion.",
                                PortStatus::markedFrames),
                () ->
                        ports.gauge(
                                "ubswitch_port_queued_bytes",
                                "Bytes that wait in the port's VL queues.",
                                PortStatus::queuedBytes));
    }
}
