package io.ubswitch.endpoint.inspect;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.ReceiveGroup;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.support.SyndromeLog;
import io.ubswitch.endpoint.transport.ChannelStatus;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.endpoint.transport.Connection;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.link.Neighbour;
import io.ubswitch.link.ReliableLink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Copies an engine's state into the parts of a report. Its user holds the engine's lock. */
public final class Survey {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final Engine engine;
    private final List<WorkQueues> jetties;
    private final List<Region> regions;
    private final Map<Completions, Integer> jfcNumbers = new LinkedHashMap<>();

    public Survey(Engine engine) {
        this.engine = engine;
        jetties = engine.entity().jetties().values();
        regions = engine.entity().regions().values();
    }

    public static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    public List<Report.Port> ports(List<Wiring> wirings) {
        return IntStream.range(0, engine.portCount())
                .mapToObj(port -> port(port, wirings.get(port)))
                .toList();
    }

    public Report.Totals totals() {
        long sends = 0;
        long receives = 0;
        for (WorkQueues jetty : jetties) {
            sends += sendsQueued(jetty);
            receives += jetty.equals(jetty.receives().owner()) ? jetty.receives().size() : 0;
        }
        long completions =
                jetties.stream()
                        .map(WorkQueues::settings)
                        .flatMap(own -> Stream.of(own.sendCompletions(), own.receiveCompletions()))
                        .distinct()
                        .mapToLong(Completions::size)
                        .sum();
        return new Report.Totals(
                jetties.size(),
                regions.size(),
                regions.stream().mapToLong(Region::length).sum(),
                engine.conduits().stream().mapToInt(Survey::channelCount).sum(),
                sends,
                receives,
                completions);
    }

    public List<Report.Occurrence> syndromes(long nowNs) {
        return engine.tally().log().latestFirst().stream()
                .map(
                        entry ->
                                new Report.Occurrence(
                                        entry.syndrome.name(),
                                        entry.syndrome.codeText(),
                                        engine.tally().of(entry.syndrome),
                                        entry.failedWork,
                                        nowNs - entry.timeNs,
                                        entry.peerCna > 0 ? cna(entry.peerCna) : null,
                                        entry.jetty == SyndromeLog.UNKNOWN ? null : entry.jetty))
                .toList();
    }

    public Report.Details details() {
        Map<Directory.Entry, List<String>> names = engine.directory().namesByEntry();
        List<Report.Jetty> rows =
                jetties.stream()
                        .sorted(Comparator.comparingInt(WorkQueues::id))
                        .map(jetty -> jetty(jetty, namesOf(jetty.id(), names)))
                        .toList();
        return new Report.Details(
                rows,
                engine.entity().jetties().groups().stream()
                        .sorted(Comparator.comparingInt(ReceiveGroup::id))
                        .map(group -> group(group, namesOf(Remote.GROUP | group.id(), names)))
                        .toList(),
                jfcNumbers.entrySet().stream()
                        .map(entry -> jfc(entry.getValue(), entry.getKey()))
                        .toList(),
                regions.stream()
                        .sorted(Comparator.comparingLong(Region::address))
                        .map(region -> segment(region, names))
                        .toList(),
                engine.conduits().stream()
                        .sorted(Comparator.comparingInt(Conduit::peerCna))
                        .flatMap(Survey::channels)
                        .toList());
    }

    private Report.Port port(int port, Wiring wiring) {
        Link link = engine.link(port);
        List<Integer> credits =
                link.isUp() && link instanceof ReliableLink reliable
                        ? IntStream.range(0, link.laneCount())
                                .mapToObj(reliable::availableCells)
                                .toList()
                        : List.of();
        return new Report.Port(
                port,
                wiring.type(),
                wiring.listen(),
                wiring.peer(),
                link.isUp() ? "up" : "down",
                link.isUp() ? describe(link.neighbour()) : null,
                credits,
                link.counters().get(LinkCounter.SESSIONS),
                link.counters().get(LinkCounter.RETRANSMITS));
    }

    private static String describe(Neighbour neighbour) {
        if (neighbour.isSwitch()) {
            return "switch";
        }
        return neighbour.cna() == 0 ? "unknown" : "endpoint " + cna(neighbour.cna());
    }

    private Report.Jetty jetty(WorkQueues jetty, List<String> names) {
        WorkQueues.Settings settings = jetty.settings();
        WorkQueues receiver = jetty.receives().owner();
        Remote partner = jetty.partner();
        return new Report.Jetty(
                jetty.id(),
                settings.sendDepth() == 0 ? "jfr" : jetty.hasReceiveQueue() ? "jetty" : "jfs",
                names,
                label(jetty.lifecycle().state()),
                jetty.service().mode().name(),
                jetty.service().profile().transport().name(),
                sendsQueued(jetty),
                settings.sendDepth(),
                jetty.receives().size(),
                receiver.settings().receiveDepth(),
                numberOf(settings.sendCompletions()),
                numberOf(settings.receiveCompletions()),
                receiver.equals(jetty) ? null : receiver.id(),
                partner == null
                        ? null
                        : cna(partner.cna()) + "/" + (partner.id() & Remote.ID_MASK));
    }

    private static int sendsQueued(WorkQueues jetty) {
        return jetty.settings().sendDepth() - jetty.freeSendSlots();
    }

    private int numberOf(Completions queue) {
        jfcNumbers.putIfAbsent(queue, jfcNumbers.size() + 1);
        return jfcNumbers.getOrDefault(queue, 0);
    }

    private static Report.Jfc jfc(int number, Completions queue) {
        return new Report.Jfc(
                number, queue.size(), queue.depth() == Integer.MAX_VALUE ? null : queue.depth());
    }

    private static Report.Group group(ReceiveGroup group, List<String> names) {
        return new Report.Group(
                group.id(),
                names,
                label(group.policy()),
                group.members().stream().map(WorkQueues::id).toList());
    }

    private static List<String> namesOf(int jettyId, Map<Directory.Entry, List<String>> names) {
        return names.getOrDefault(new Directory.Entry(jettyId, 0, 0), List.of());
    }

    private static Report.Segment segment(Region region, Map<Directory.Entry, List<String>> names) {
        List<String> access = new ArrayList<>();
        if (region.allows(Region.READ)) {
            access.add("read");
        }
        if (region.allows(Region.WRITE)) {
            access.add("write");
        }
        if (region.allows(Region.ATOMIC)) {
            access.add("atomic");
        }
        var entry = new Directory.Entry(region.tokenId(), region.address(), region.length());
        return new Report.Segment(
                "0x" + HEX.toHexDigits(region.address()),
                region.length(),
                names.getOrDefault(entry, List.of()),
                access,
                region.isUsable());
    }

    private static int channelCount(Conduit<?> conduit) {
        return conduit instanceof Connection<?> connection && connection.isSetUp()
                ? conduit.profile().channels()
                : 0;
    }

    private static Stream<Report.Channel> channels(Conduit<?> conduit) {
        String peer = cna(conduit.peerCna());
        String transport = conduit.profile().transport().name();
        int sl = conduit.profile().sl();
        if (conduit instanceof Connection<?> connection && connection.isSetUp()) {
            return connection.channels().stream().map(one -> channel(peer, transport, sl, one));
        }
        String state = "connectionless";
        if (conduit instanceof Connection<?> connection) {
            state = connection.isCalling() ? "connecting" : "closed";
        }
        return Stream.of(
                new Report.Channel(peer, transport, sl, state, null, null, null, null, null, null));
    }

    private static Report.Channel channel(
            String peer, String transport, int sl, ChannelStatus status) {
        return new Report.Channel(
                peer,
                transport,
                sl,
                status.state(),
                status.localTpn(),
                status.remoteTpn(),
                status.unackedPackets(),
                status.windowBytes() == CongestionControl.UNLIMITED ? null : status.windowBytes(),
                status.roundTripNs() == 0 ? null : status.roundTripNs(),
                status.retransmits());
    }

    /** A formatter would be slow for thousands of channels, while the endpoint waits. */
    private static String cna(int address) {
        return "0x" + HEX.toHexDigits(address, 6);
    }
}
