package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an endpoint checks of a packet's network partition, Entity partition and IP network. */
class PartitionsTest {
    private static final int LOW = NetworkSettings.LOW_PRIVILEGE;

    private final Fabric fabric = Fabric.withDefaults(1);
    private final SimulatedSwitch only = fabric.addSwitch();
    private final Fabric.Host sender = fabric.addHost(10_000, only);
    private final Fabric.Host receiver = fabric.addHost(10_000, only);

    @ParameterizedTest
    @CsvSource({
        "7, false, 7, false, true",
        "7, true, 7, false, true",
        "7, false, 7, true, true",
        "7, true, 7, true, false",
        "7, false, 8, false, false"
    })
    void modeSAdmitsOnePartitionUnlessBothHaveLowPrivilege(
            int from, boolean isFromLow, int to, boolean isToLow, boolean passes) {
        set(sender, 1, IpPlan.DEFAULT, from | (isFromLow ? LOW : 0));
        set(receiver, 1, IpPlan.DEFAULT, to | (isToLow ? LOW : 0));
        start();

        assertThat(arrives(TransportMode.RTP, HeaderFormat.IPV4, from, receiver.node.jetty))
                .isEqualTo(passes);
        assertThat(arrives(TransportMode.UTP, HeaderFormat.IPV6, from, receiver.node.jetty))
                .isEqualTo(passes);
        assertThat(count(Syndrome.NPI_MISMATCH) == 0).isEqualTo(passes);
    }

    @Test
    void modeLGivesEachJettyItsOwnPartition() {
        set(sender, 1, IpPlan.DEFAULT, 7, 8 | LOW, 9 | LOW);
        set(receiver, 1, IpPlan.DEFAULT, 7, 8, 9 | LOW);
        start();
        Service usual = receiver.node.jetty.service();

        assertThat(arrives(TransportMode.RTP, HeaderFormat.IPV4, 8, jetty(receiver, usual, 8)))
                .isTrue();
        assertThat(arrives(TransportMode.RTP, HeaderFormat.IPV4, 7, jetty(receiver, usual, 8)))
                .isFalse();
        assertThat(count(Syndrome.JETTY_PARTITION_MISMATCH)).isOne();
        assertThat(arrives(TransportMode.UTP, HeaderFormat.IPV4, 9, jetty(receiver, usual, 9)))
                .isFalse();
        assertThat(count(Syndrome.NPI_MISMATCH)).isOne();
        assertThatThrownBy(() -> jetty(receiver, usual, 10))
                .hasMessage("this endpoint is not in the network partition 10");
    }

    @ParameterizedTest
    @CsvSource({
        "RTP, CNA24, 5, 5",
        "RTP, CNA24, 5, 6",
        "RTP, CNA24, 1, 5",
        "RTP, IPV4, 5, 1",
        "CTP, CNA16, 5, 5",
        "CTP, CNA16, 5, 6",
        "CTP, CNA24, 5, 5",
        "CTP, CNA24, 1, 5",
        "UTP, IPV6, 5, 5",
        "UTP, IPV6, 5, 6",
        "UTP, CNA24, 1, 5",
        "UTP, CNA24, 5, 1"
    })
    void onlyTheSameUpiGetsThrough(TransportMode transport, HeaderFormat format, int from, int to) {
        set(sender, from, IpPlan.DEFAULT, 1);
        set(receiver, to, IpPlan.DEFAULT, 1);
        start();

        assertThat(arrives(transport, format, 1, receiver.node.jetty)).isEqualTo(from == to);
        assertThat(count(Syndrome.UPI_MISMATCH) == 0).isEqualTo(from == to);
    }

    @ParameterizedTest
    @CsvSource({
        "IPV4, 2c000000, 2c000202",
        "IPV6, 20010db8000000010000000000000000, 20010db8000000010000000000000202"
    })
    void anotherIpNetworkGivesOtherAddresses(HeaderFormat format, String network, String address) {
        IpPlan plan = IpPlan.DEFAULT.with(HexFormat.of().parseHex(network));
        set(sender, 1, plan, 1);
        set(receiver, 1, plan, 1);
        start();
        List<String> frames = new ArrayList<>();
        receiver.cables.getFirst().watcher =
                frame -> frames.add(HexFormat.of().formatHex(frame.toArray(ValueLayout.JAVA_BYTE)));

        assertThat(arrives(TransportMode.RTP, format, 1, receiver.node.jetty)).isTrue();
        assertThat(frames).isNotEmpty().allMatch(frame -> frame.contains(address));

        set(receiver, 1, IpPlan.DEFAULT, 1);
        receiver.start(64);
        fabric.run(500 * MS);
        assertThat(arrives(TransportMode.UTP, format, 1, receiver.node.jetty)).isFalse();
        assertThat(count(Syndrome.WRONG_DESTINATION)).isPositive();
    }

    private static void set(Fabric.Host host, int upi, IpPlan plan, Integer... npis) {
        host.network =
                new NetworkSettings(
                        host.cna,
                        host.network.portCnas(),
                        upi,
                        List.of(npis),
                        plan,
                        NetworkSettings.SAME_LANES);
    }

    private void start() {
        fabric.startSwitch();
        fabric.hosts.forEach(host -> host.start(64));
        fabric.run(10 * MS);
    }

    private long count(Syndrome syndrome) {
        return receiver.node.engine.tally().of(syndrome);
    }

    private static WorkQueues jetty(Fabric.Host host, Service service, int npiId) {
        WorkQueues.Settings usual = host.node.jettySettings(service);
        return host.node.engine.createJetty(
                new WorkQueues.Settings(
                        4,
                        4,
                        Node.TOKEN,
                        usual.sendCompletions(),
                        usual.receiveCompletions(),
                        service,
                        npiId,
                        false));
    }

    /** Sends one message, with no lookup, since that would be stopped first. */
    private boolean arrives(
            TransportMode transport, HeaderFormat format, int npiId, WorkQueues inbox) {
        var profile =
                new Profile(
                        transport,
                        format,
                        0,
                        format.isIp() ? npiId : 0,
                        Routing.PER_FLOW_SHORTEST,
                        Profile.Answers.NEVER,
                        Retransmission.SELECTIVE,
                        Signal.NONE,
                        1);
        receiver.node.done.clear();
        inbox.postReceive(1, receiver.node.region, 0, 64);
        Work send =
                jetty(sender, new Service(ServiceMode.UNO, profile), npiId)
                        .newRequest(TaOpcode.SEND, 1, sender.node.region, 0, 64);
        send.peerCna = receiver.cna;
        send.peerIncarnation = receiver.node.engine.incarnation();
        send.remoteId = inbox.id();
        send.remoteToken = Node.TOKEN;
        sender.node.engine.post(send);
        fabric.run(10 * MS);
        return receiver.node.results().equals(List.of(Syndrome.NONE));
    }
}
