package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.LinkConfig;
import io.ubswitch.config.Medium;
import io.ubswitch.config.Npi;
import io.ubswitch.config.PolicyConfig;
import io.ubswitch.config.PortConfig;
import io.ubswitch.config.QueueConfig;
import io.ubswitch.forwarding.PortSettings;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.forwarding.policy.LaneMaps;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.IpLink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.Carrier;
import java.lang.foreign.SegmentAllocator;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.function.BiFunction;

/** Turns ports as users write them into the settings that forwarding reads. */
final class PortCompiler {
    private final String switchName;
    private final SegmentAllocator memory;

    PortCompiler(String switchName, SegmentAllocator memory) {
        this.switchName = switchName;
        this.memory = memory;
    }

    PortSettings settings(OpenPort port, int index) {
        return switch (port.config().type()) {
            case UDP, AERON -> withLink(port, index);
            case RAW -> settings(port, (sink, listener) -> new RawLink(sink, listener, memory), 0);
            case TUN -> withDevice(port, /* isUbOnly= */ false);
            case UBOE -> withDevice(port, /* isUbOnly= */ true);
        };
    }

    static FaultSettings faults(FaultConfig faults) {
        return new FaultSettings(
                faults.lossPpm(),
                faults.duplicatePpm(),
                faults.reorderPpm(),
                faults.corruptPpm(),
                faults.delay().toNanos(),
                faults.seed());
    }

    private PortSettings withLink(OpenPort port, int index) {
        LinkConfig config = port.config().link();
        Carrier carrier = port.carrier();
        var options =
                new LinkOptions(
                        Neighbour.ofSwitch(switchName, index),
                        config.sharesCredits(),
                        config.failover().map(Duration::toNanos).orElse(LinkOptions.NEVER_QUIET),
                        port.key());
        var defaults =
                LinkSettings.defaults(carrier.maxDatagramBytes(), carrier.receiveBufferBytes());
        LinkSettings link =
                defaults.withLanes(config.lanes(), defaults.laneBytes())
                        .withTimeoutNs(config.timeout().toNanos())
                        .withOptions(options);
        return settings(
                port,
                (sink, listener) ->
                        new ReliableLink(link, sink, listener, memory, new SecureRandom()),
                (long) link.laneCount() * link.laneBytes());
    }

    /** A host takes in packets larger than its device's MTU; the network beyond it does not. */
    private PortSettings withDevice(OpenPort port, boolean isUbOnly) {
        var medium = (Medium.Device) port.config().medium();
        var device = (IpLink.Device) port.carrier();
        int mtu = medium.mtuBytes().orElse(IpLink.MAX_PACKET_BYTES);
        var link =
                new IpLink.Settings(
                        npi(port.config().policy().stamp()),
                        isUbOnly,
                        isUbOnly ? mtu : IpLink.MAX_PACKET_BYTES);
        return settings(
                port, (sink, listener) -> new IpLink(link, device, sink, listener, memory), 0);
    }

    private static PortSettings settings(
            OpenPort port, BiFunction<DatagramSink, LinkListener, Link> link, long grantedBytes) {
        PortConfig config = port.config();
        return new PortSettings(
                config.name(),
                port.carrier(),
                link,
                grantedBytes,
                policy(config.type().hasDevice() ? config.policy().atEdge() : config.policy()),
                queues(config.queues()));
    }

    private static PortPolicy policy(PolicyConfig policy) {
        Partitions partitions =
                policy.npi()
                        .map(held -> held.stream().map(PortCompiler::npi).toList())
                        .map(Partitions::holding)
                        .orElse(Partitions.OPEN)
                        .replacing(
                                policy.npiIn().map(PortCompiler::npi).orElse(Partitions.KEEP),
                                policy.npiOut().map(PortCompiler::npi).orElse(Partitions.KEEP));
        var lanes = new LaneMaps(policy.laneBySl(), policy.laneByDscp(), policy.laneByLane());
        return new PortPolicy(partitions, lanes, policy.isTrusted());
    }

    private static int npi(Npi npi) {
        return npi.id() | (npi.isLowPrivilege() ? Partitions.LOW_PRIVILEGE : 0);
    }

    private static QueueSettings queues(QueueConfig queues) {
        return new QueueSettings(
                queues.limitBytes(),
                queues.priority(),
                queues.weights(),
                new MarkSettings(
                        queues.markFromBytes(), queues.markAllBytes(), queues.marksRootOnly()),
                queues.rateBitsPerSecond().orElse(QueueSettings.UNPACED));
    }
}
