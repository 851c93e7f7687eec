package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.AdminState;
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
import io.ubswitch.link.LinkKey;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkOptions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.management.message.Guid;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import java.lang.foreign.SegmentAllocator;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns ports as users write them into the settings that forwarding reads. */
final class PortCompiler {
    private record LinkKind(
            BiFunction<DatagramSink, LinkListener, Link> factory, long grantedBytes) {}

    private final Guid guid;
    private final UnaryOperator<LinkSettings> tuner;
    private final SegmentAllocator memory;

    /** The tuner has the last word on the settings of each link. */
    PortCompiler(Guid guid, UnaryOperator<LinkSettings> tuner, SegmentAllocator memory) {
        this.tuner = tuner;
        this.guid = guid;
        this.memory = memory;
    }

    PortSettings settings(PortPlan plan) {
        PortConfig config = plan.config();
        PortPolicy policy =
                policy(config.type().hasDevice() ? config.policy().atEdge() : config.policy());
        QueueSettings queues = queues(config.queues());
        boolean isDrained = config.admin() != AdminState.UP;
        OpenPort open = plan.open();
        if (open == null) {
            return PortSettings.closed(config.name(), policy, queues, isDrained);
        }
        LinkKind link =
                switch (config.type()) {
                    case UDP, AERON -> reliable(config, open, plan.number());
                    case RAW -> new LinkKind((sink, input) -> new RawLink(sink, input, memory), 0);
                    case TUN -> onDevice(config, open, /* isUbOnly= */ false);
                    case UBOE -> onDevice(config, open, /* isUbOnly= */ true);
                };
        return new PortSettings(
                config.name(),
                open.carrier(),
                link.factory(),
                link.grantedBytes(),
                policy,
                queues,
                isDrained);
    }

    static void requireWorkable(PortConfig config, Carrier carrier, @Nullable LinkKey key)
            throws IOException {
        if (config.type().hasLink()
                && !ReliableLink.canWork(link(config.link(), carrier, Neighbour.UNKNOWN, key))) {
            throw new IOException(
                    "datagrams of %d bytes and a receive buffer of %d are too small for a link;"
                                    .formatted(
                                            carrier.maxDatagramBytes(),
                                            carrier.receiveBufferBytes())
                            + " raise mtu, or net.core.rmem_max");
        }
    }

    /** The NPI that a device's packets get. */
    static int stamp(PortConfig config) {
        return npi(config.policy().stamp());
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

    private LinkKind reliable(PortConfig config, OpenPort open, int number) {
        LinkSettings link =
                tuner.apply(link(config.link(), open.carrier(), guid.onPort(number), open.key()));
        return new LinkKind(
                (sink, listener) ->
                        new ReliableLink(link, sink, listener, memory, new SecureRandom()),
                (long) link.laneCount() * link.laneBytes());
    }

    private static LinkSettings link(
            LinkConfig config, Carrier carrier, Neighbour self, @Nullable LinkKey key) {
        var options =
                new LinkOptions(
                        self,
                        config.sharesCredits(),
                        config.failover().map(Duration::toNanos).orElse(LinkOptions.NEVER_QUIET),
                        key);
        var defaults =
                LinkSettings.defaults(carrier.maxDatagramBytes(), carrier.receiveBufferBytes());
        return defaults.withLanes(config.lanes(), defaults.laneBytes())
                .withTimeoutNs(config.timeout().toNanos())
                .withOptions(options);
    }

    /** A host takes in packets larger than its device's MTU; the network beyond it does not. */
    private LinkKind onDevice(PortConfig config, OpenPort open, boolean isUbOnly) {
        var medium = (Medium.Device) config.medium();
        var device = (IpLink.Device) open.carrier();
        int mtu = medium.mtuBytes().orElse(IpLink.MAX_PACKET_BYTES);
        var link =
                new IpLink.Settings(
                        stamp(config), isUbOnly, isUbOnly ? mtu : IpLink.MAX_PACKET_BYTES);
        return new LinkKind(
                (sink, listener) -> new IpLink(link, device, sink, listener, memory), 0);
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
