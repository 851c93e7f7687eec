package io.ubswitch.endpoint.engine;

import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.Network;
import io.ubswitch.link.Counters;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.management.EndpointAgent;
import io.ubswitch.management.agent.ManagedNode;
import io.ubswitch.management.agent.NodeAgent;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.PortReport.Count;
import io.ubswitch.management.message.Way;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An endpoint as the fabric sees it: it answers pings and traces, and serves a fabric manager. */
final class ManagedEndpoint implements ManagedNode {
    private final Nameplate nameplate;
    private final Network network;
    private final List<Link> links;
    private final List<EndpointAgent> portAgents;

    /** Made when it is first needed, since most endpoints of a simulation never meet a manager. */
    private @Nullable NodeAgent agent;

    private long agentDeadlineNs = Link.NO_DEADLINE;

    ManagedEndpoint(Nameplate nameplate, Network network, List<Link> links) {
        this.nameplate = nameplate;
        this.network = network;
        this.links = links;
        portAgents =
                links.stream()
                        .map(
                                link ->
                                        new EndpointAgent(
                                                nameplate.guid(), this::cna, this::networks, link))
                        .toList();
    }

    /** Returns true if the frame is not for the transport. */
    boolean onFrame(int port, MemorySegment buffer, long offset, int length, long nowNs) {
        if (NodeAgent.mayWant(buffer, offset, length)
                && agent().onFrame(port, buffer.asSlice(offset, length), nowNs)) {
            return true;
        }
        return portAgents.get(port).onFrame(buffer, offset, length)
                || cna() == Addresses.UNASSIGNED;
    }

    void onLinkChanged() {
        agentDeadlineNs = agent == null ? Link.NO_DEADLINE : 0;
    }

    /** Sends what the links take, and returns how many frames. The caller flushes the links. */
    int poll(long nowNs) {
        if (nowNs >= agentDeadlineNs) {
            agentDeadlineNs = agent().poll(nowNs);
        }
        int sent = 0;
        for (int port = 0; port < portAgents.size(); port++) {
            sent += portAgents.get(port).poll(nowNs);
        }
        return sent;
    }

    long nextDeadlineNs() {
        return agentDeadlineNs;
    }

    @Override
    public Guid guid() {
        return nameplate.guid();
    }

    @Override
    public String name() {
        return nameplate.name();
    }

    @Override
    public int portCount() {
        return links.size();
    }

    /** An endpoint trusts its links. Its switches decide whose requests get that far. */
    @Override
    public Port port(int number) {
        if (number >= links.size()) {
            return Port.absent(number);
        }
        Link link = links.get(number);
        return Port.of(
                number,
                link,
                link.isUp(),
                /* isTrusted= */ true,
                link.isPeerDraining(),
                network.isQuiet(number));
    }

    @Override
    public int portCna(int number) {
        return network.settings().portCnas().get(number);
    }

    @Override
    public PortReport report(int number) {
        Counters<LinkCounter> counters = links.get(number).counters();
        return new PortReport(
                number,
                String.valueOf(number),
                Map.of(
                        Count.SESSIONS, counters.get(LinkCounter.SESSIONS),
                        Count.RETRANSMITS, counters.get(LinkCounter.RETRANSMITS)));
    }

    @Override
    public void send(int port, MemorySegment frame) {
        portAgents.get(port).enqueue(frame);
    }

    @Override
    public void useAddresses(Addresses addresses) {
        IpNetworks networks = addresses.networks();
        network.readdress(
                addresses.cna(),
                addresses.upi(),
                new IpPlan(networks.ipv4(), networks.ipv6High(), networks.ipv6Low()));
    }

    /** An endpoint takes no detours. */
    @Override
    public void useRoutes(Map<Integer, List<Way>> changes) {
        changes.forEach(
                (cna, ways) -> {
                    int leastCost = ways.stream().mapToInt(Way::cost).min().orElse(0);
                    network.setPortsTo(
                            cna,
                            ways.stream()
                                    .filter(way -> way.cost() == leastCost)
                                    .mapToInt(way -> 1 << way.port())
                                    .sum());
                });
    }

    /** An endpoint passes no traffic on, so no frame both enters and leaves it. */
    @Override
    public void useUpPorts(BitSet ports) {}

    @Override
    public List<Way> lookUp(int cna) {
        return IntStream.range(0, links.size())
                .filter(port -> (network.portsTo(cna) >> port & 1) != 0)
                .mapToObj(port -> new Way(port, 1))
                .toList();
    }

    private int cna() {
        return network.settings().cna();
    }

    private IpNetworks networks() {
        IpPlan plan = network.settings().ipPlan();
        return new IpNetworks(plan.ipv4Network(), plan.ipv6High(), plan.ipv6Low());
    }

    private NodeAgent agent() {
        if (agent == null) {
            var configured = new Addresses(cna(), network.settings().upi(), networks());
            agent = new NodeAgent(this, configured, _ -> {});
        }
        return agent;
    }
}
