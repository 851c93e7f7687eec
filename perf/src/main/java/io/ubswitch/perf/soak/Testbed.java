package io.ubswitch.perf.soak;

import static java.util.Objects.requireNonNull;

import io.ubswitch.config.Values;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.soak.load.Order;
import io.ubswitch.perf.soak.load.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The processes of a soak. Its own fabric is a triangle of switches with a host on each, so every
 * link between them has a way around it. On a user's fabric it has only the hosts.
 */
final class Testbed {
    static final int SWITCHES = 3;

    private static final int FIRST_CNA = 0x101;

    private final Settings settings;
    private final Lab lab;
    private final Tally tally;
    private final Optional<Enclosure> enclosure;
    private final int token = new SecureRandom().nextInt();
    private final List<Site> sites = new ArrayList<>();
    private final List<Member> workers = new ArrayList<>();
    private final List<Switch> switches = new ArrayList<>();
    private final List<Member> members = new ArrayList<>();
    private @Nullable Member manager;
    private Map<String, String> sparePort = Map.of();

    private Testbed(Settings settings, Lab lab, Optional<Enclosure> enclosure, Tally tally) {
        this.enclosure = enclosure;
        this.settings = settings;
        this.lab = lab;
        this.tally = tally;
    }

    static Testbed onUsersFabric(Settings settings, Lab lab, Tally tally) throws IOException {
        var testbed = new Testbed(settings, lab, Optional.empty(), tally);
        testbed.sites.addAll(settings.hosts());
        testbed.startAll();
        return testbed;
    }

    /**
     * The links are s0-s1 with a raw one beside it, s1-s2 with a key, and s2-s0; h2 has Aeron. With
     * an enclosure, all run in it, and its devices are ports.
     */
    static Testbed withOwnFabric(
            Settings settings,
            Lab lab,
            FreePorts free,
            Path aeronDir,
            Optional<Enclosure> enclosure,
            Tally tally)
            throws IOException {
        var testbed = new Testbed(settings, lab, enclosure, tally);
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        Path keyFile =
                Files.writeString(
                        Files.createTempFile(lab.directory(), "link", ".key"),
                        HexFormat.of().formatHex(key));
        for (int i = 0; i < SWITCHES; i++) {
            String name = "s" + i;
            List<Map<String, String>> ports = new ArrayList<>();
            for (int other = 0; other < SWITCHES; other++) {
                if (other != i) {
                    Map<String, String> port = port(free, name, "s" + other, "");
                    if (i != 0 && other != 0) {
                        port.put("key-file", keyFile.toString());
                    }
                    ports.add(port);
                }
            }
            if (i < 2) {
                Map<String, String> raw = port(free, name, "s" + (1 - i), "-raw");
                raw.put("type", "raw");
                ports.add(raw);
                Map<String, String> port = port(free, name, "h" + i, "");
                ports.add(port);
                testbed.sites.add(
                        new Site(
                                Map.of(
                                        "cna",
                                        cna(i),
                                        "listen",
                                        requireNonNull(port.get("peer")),
                                        "via",
                                        requireNonNull(port.get("listen")))));
            } else {
                ports.add(
                        Map.of("name", "h" + i, "type", "aeron", "aeron-dir", aeronDir.toString()));
                testbed.sites.add(
                        new Site(
                                Map.of(
                                        "cna",
                                        cna(i),
                                        "stream",
                                        "1",
                                        "aeron-dir",
                                        aeronDir.toString())));
            }
            List<Map<String, String>> routes =
                    i == 0 ? List.of(Map.of("to", cna(1), "via", "s1, s1-raw")) : List.of();
            Optional<Enclosure.Edge> edge =
                    Enclosure.EDGES.stream()
                            .filter(each -> enclosure.isPresent() && each.at().equals(name))
                            .findAny();
            testbed.switches.add(new Switch(lab, name, ports, routes, edge, tally));
        }
        testbed.sparePort =
                Map.of(
                        "type",
                        "raw",
                        "listen",
                        free.address("spare").toString(),
                        "peer",
                        free.address("nobody").toString());
        List<String> manage =
                List.of(
                        "io.ubswitch.cli.Main",
                        "--run-dir",
                        testbed.switches.get(1).runDir().toString(),
                        "fabric",
                        "manage");
        testbed.manager = new Member(lab, "manager", "ubswitch", manage, tally);
        testbed.startAll();
        return testbed;
    }

    /** A port is named after the node that it leads to. */
    private static Map<String, String> port(FreePorts free, String from, String to, String suffix) {
        return new HashMap<>(
                Map.of(
                        "name",
                        to + suffix,
                        "listen",
                        free.address(from + to + suffix).toString(),
                        "peer",
                        free.address(to + from + suffix).toString()));
    }

    private static String cna(int host) {
        return Values.formatCna(FIRST_CNA + host);
    }

    private void startAll() throws IOException {
        switches.forEach(each -> members.add(each.member()));
        for (int host = 0; host < sites.size(); host++) {
            workers.add(new Member(lab, "h" + host, "ubperf", List.of(), tally));
        }
        members.addAll(workers);
        for (Member member : members) {
            start(member);
        }
        if (manager != null) {
            Switch gateway = switches.get(1);
            gateway.member()
                    .child()
                    .awaitReady(() -> Files.exists(gateway.runDir().resolve("control.sock")));
            members.add(manager);
            start(manager);
        }
    }

    /** Begins a member's next life. */
    void start(Member member) throws IOException {
        int host = workers.indexOf(member);
        member.start(
                enclosure.isPresent() ? enclosure.get().entrance() : List.of(),
                host < 0
                        ? List.of()
                        : List.of(
                                new Order.Attach(
                                        sites.get(host),
                                        host,
                                        sites.size(),
                                        member.life() + 1,
                                        settings.seed(),
                                        token,
                                        settings.peerTimeout(),
                                        !switches.isEmpty())));
    }

    List<Member> members() {
        return members;
    }

    List<Member> workers() {
        return workers;
    }

    List<Switch> switches() {
        return switches;
    }

    Member manager() {
        return requireNonNull(manager);
    }

    /** The keys of a port that comes and goes. */
    Map<String, String> sparePort() {
        return sparePort;
    }

    /** What keeps the fabric from being whole, if anything. */
    Optional<String> unreadiness() {
        List<String> cnas = IntStream.range(0, workers.size()).mapToObj(Testbed::cna).toList();
        return Stream.of(
                        members.stream()
                                .filter(each -> !each.isListening())
                                .map(each -> each.name() + " has not started"),
                        workers.stream()
                                .filter(each -> each.standing().isEmpty())
                                .map(each -> each.name() + " has not attached"),
                        switches.stream().flatMap(each -> each.unreadiness(cnas).stream()))
                .flatMap(Function.identity())
                .findFirst();
    }

    /** Has every worker load all others. */
    void load(int round, boolean isRtpOnly) throws IOException {
        for (int host = 0; host < workers.size(); host++) {
            List<Order.Peer> peers = new ArrayList<>();
            for (int other = 0; other < workers.size(); other++) {
                if (other != host) {
                    // The raw link between the first two has no credits, so it may lose frames.
                    boolean isLossy = !switches.isEmpty() && host + other == 1;
                    Member peer = workers.get(other);
                    peers.add(
                            new Order.Peer(
                                    other,
                                    peer.standing().orElseThrow().cna(),
                                    peer.life(),
                                    isRtpOnly || isLossy));
                }
            }
            workers.get(host).tell(new Order.Load(round, peers));
        }
    }
}
