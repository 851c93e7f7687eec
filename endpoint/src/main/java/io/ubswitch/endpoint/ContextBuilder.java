package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.engine.Nameplate;
import io.ubswitch.endpoint.inspect.Wiring;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.network.IpPlan;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.link.LinkKey;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.KeyFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a new context. It needs both UDP addresses or an Aeron stream, and a CNA unless a
 * fabric manager gives it one.
 */
public final class ContextBuilder {
    private final PortPlan ports = new PortPlan();
    private final Map<Integer, Integer> npiById = new LinkedHashMap<>();
    private final List<Integer> laneBySl = new ArrayList<>(NetworkSettings.SAME_LANES);
    private final Map<Integer, Integer> laneWeights = new HashMap<>();
    private final Enrolment enrolment = new Enrolment();
    private List<Integer> priorityLanes = List.of();
    private IntFunction<CongestionControl> congestionControl = CongestionControl::caqm;
    private HeaderFormat format = HeaderFormat.CNA24;
    private IpPlan ipPlan = IpPlan.DEFAULT;
    private int mtu = TransportSettings.LARGEST_MTU;
    private int upi = NetworkSettings.DEFAULT_UPI;
    private int cna;
    private @Nullable Path keyFile;
    private boolean isCallerDriven;
    private boolean gathersAnswers;
    private Inspection inspection = Inspection.AS_THE_ENVIRONMENT_SAYS;
    private long peerTimeoutNs = TimeUnit.SECONDS.toNanos(15);
    private long receiverTimeoutNs = TimeUnit.SECONDS.toNanos(60);

    ContextBuilder() {}

    /**
     * This endpoint's address on the fabric, from 0x000001 to 0xFFFFFF. Without one, {@link #open}
     * waits for a fabric manager, which then also chooses the partition and the IP networks.
     */
    public ContextBuilder cna(int address) {
        cna = Checks.cna(address);
        return this;
    }

    /**
     * What a fabric manager knows this endpoint by. Its GUID follows from the name, and so its
     * addresses stay the same. The default is the CNA, or else the machine's name and {@link
     * #listen}.
     */
    public ContextBuilder name(String value) {
        enrolment.setName(value);
        return this;
    }

    /** The GUID, as 32 hexadecimal digits, in place of the one that follows from the name. */
    public ContextBuilder guid(String value) {
        enrolment.setGuid(value);
        return this;
    }

    /** How long {@link #open} waits for a fabric manager's CNA. The default is 60 seconds. */
    public ContextBuilder addressTimeout(Duration timeout) {
        enrolment.setTimeoutNs(Checks.timeoutNs(timeout));
        return this;
    }

    /** The UDP address of this end of the link: the {@code peer} of the switch's port. */
    public ContextBuilder listen(InetSocketAddress address) {
        ports.setListen(address);
        return this;
    }

    /** The UDP address of the link's other end: a switch's port, or another endpoint. */
    public ContextBuilder peer(InetSocketAddress address) {
        ports.setPeer(address);
        return this;
    }

    /** Gives that port a CNA of its own, so that replies come back to it. It needs a route. */
    public ContextBuilder portCna(int address) {
        ports.setFirstCna(Checks.cna(address));
        return this;
    }

    /** Adds a port with a {@code udp} link. A context has up to 8, and uses all that work. */
    public ContextBuilder addPort(InetSocketAddress own, InetSocketAddress otherEnd) {
        ports.add(own, otherEnd, NetworkSettings.NO_PORT_CNA);
        return this;
    }

    /** Adds a port that has a CNA of its own. */
    public ContextBuilder addPort(InetSocketAddress own, InetSocketAddress otherEnd, int portCna) {
        ports.add(own, otherEnd, Checks.cna(portCna));
        return this;
    }

    /** The format of lookups, and the default for Jetties: CNA24 unless it is IPV4 or IPV6. */
    public ContextBuilder headerFormat(HeaderFormat value) {
        if (requireNonNull(value) == HeaderFormat.CNA16) {
            throw new IllegalArgumentException(
                    "CNA16 carries neither RTP nor UTP, so only a Jetty can choose it");
        }
        format = value;
        return this;
    }

    /**
     * The fabric's IPv4 or IPv6 network: each endpoint's address is this one with its CNA as the
     * last 24 bits. The defaults are 10.0.0.0 and fd00::.
     */
    public ContextBuilder ipNetwork(InetAddress network) {
        ipPlan = ipPlan.with(network.getAddress());
        return this;
    }

    /** The Entity's partition (UPI), 1 to 32,766. It talks only to its own. The default is 1. */
    public ContextBuilder partition(int value) {
        upi = Checks.within("a partition", value, 1, NetworkSettings.LAST_UPI);
        return this;
    }

    /**
     * Joins a network partition (NPI), which IP frames carry, in place of partition 1. With one the
     * context enforces it on all its Jetties (Mode-S); with several each Jetty chooses (Mode-L).
     */
    public ContextBuilder networkPartition(int id, boolean isLowPrivilege) {
        npiById.put(Checks.npiId(id), id | (isLowPrivilege ? NetworkSettings.LOW_PRIVILEGE : 0));
        return this;
    }

    /** The most payload in a packet: 1024, 4096 or, by default, 8192. */
    public ContextBuilder mtu(int bytes) {
        if (!TransportSettings.isMtu(bytes)) {
            throw new IllegalArgumentException("the MTU is 1024, 4096 or 8192, not " + bytes);
        }
        mtu = bytes;
        return this;
    }

    /**
     * Makes each channel's congestion control from its MTU; by default {@code
     * CongestionControl::caqm}.
     */
    public ContextBuilder congestionControl(IntFunction<CongestionControl> maker) {
        congestionControl = requireNonNull(maker);
        return this;
    }

    /** Sends a service level on this lane, and not on the one of its own number. */
    public ContextBuilder lane(int serviceLevel, int lane) {
        laneBySl.set(Checks.serviceLevel(serviceLevel), Checks.lane(lane));
        return this;
    }

    /** The lanes that send strictly first, in this order. */
    public ContextBuilder priorityLanes(int... lanes) {
        priorityLanes = Arrays.stream(lanes).map(Checks::lane).distinct().boxed().toList();
        return this;
    }

    /** A lane's share of what those leave: 1 to 1,000, by default 1. */
    public ContextBuilder laneWeight(int lane, int weight) {
        laneWeights.put(Checks.lane(lane), Checks.within("a lane's weight", weight, 1, 1000));
        return this;
    }

    /**
     * Runs the link over Aeron, on the stream that the other end has too: through shared memory, or
     * through UDP channels if {@link #listen} and {@link #peer} are given. This needs {@code
     * ubswitch-ports-aeron} on the class path.
     */
    public ContextBuilder aeron(int stream) {
        ports.setAeronStream(stream);
        return this;
    }

    /**
     * The directory of the Aeron media driver, which is embedded unless some other program runs it.
     */
    public ContextBuilder aeronDriver(Path directory, boolean isExternal) {
        ports.setAeronDriver(directory, isExternal);
        return this;
    }

    /** Seals each link with the pre-shared key in this file, which its other end must have too. */
    public ContextBuilder keyFile(Path file) {
        keyFile = file;
        return this;
    }

    /**
     * If true, the context has no agent thread, and works only inside the calls that poll, wait,
     * flush or make progress. That is faster, but it looks dead to its peers between them.
     */
    public ContextBuilder callerDriven(boolean value) {
        isCallerDriven = value;
        return this;
    }

    /**
     * If true, a caller-driven context that hands out a completion keeps the acknowledgements that
     * it owes until a poll finds the queue empty, or until {@link Context#flush}. They then share a
     * datagram with the reply, which halves the time of a round trip. A program that stops polling
     * must flush, or its peer's request waits.
     */
    public ContextBuilder gathersAnswers(boolean value) {
        gathersAnswers = value;
        return this;
    }

    /**
     * How long a peer may stay silent, or the link down, before the work for that peer fails. The
     * default is 15 seconds.
     */
    public ContextBuilder peerTimeout(Duration timeout) {
        if (timeout.isZero()) {
            throw new IllegalArgumentException("the peer timeout must be above zero");
        }
        peerTimeoutNs = Checks.timeoutNs(timeout);
        return this;
    }

    /**
     * How long a request waits for a live peer that is not ready for it. The default is 60 seconds.
     */
    public ContextBuilder receiverTimeout(Duration timeout) {
        receiverTimeoutNs = Checks.timeoutNs(timeout);
        return this;
    }

    /**
     * Whether {@code ubswitch endpoint show}, run by the same user, may read the context's state;
     * it never sees tokens, keys or data. By default {@code UBSWITCH_INSPECT} decides. If the
     * socket for it cannot be made, the context opens all the same and logs a warning.
     */
    public ContextBuilder inspectable(boolean value) {
        inspection = value ? Inspection.ALLOWED : Inspection.FORBIDDEN;
        return this;
    }

    /** Allows that through a socket in this directory. If it cannot be made, opening fails. */
    public ContextBuilder inspectableIn(Path directory) {
        inspection = Inspection.in(requireNonNull(directory));
        return this;
    }

    /**
     * Opens the context. The other end of the link need not be running yet. Without a CNA, this
     * returns once a fabric manager has given one and has routed the fabric to it.
     *
     * @throws IOException if the link or the key file cannot be opened, or no CNA came in time; the
     *     message says which
     */
    public Context open() throws IOException {
        LinkKey key = keyFile == null ? null : KeyFile.read(keyFile);
        EngineSettings settings = settings(ports.count());
        return start(Station.open(settings, nameplate(), ports.open(), key), ports.wirings());
    }

    /** Opens the context on the carriers of a test's fabric. */
    Context openOn(List<Carrier> carriers) throws IOException {
        if (ports.namesALink() || keyFile != null) {
            throw new IllegalArgumentException(
                    "a test's fabric makes the links itself, so leave out listen, peer, addPort,"
                            + " aeron and keyFile");
        }
        return start(
                Station.open(settings(carriers.size()), nameplate(), carriers, null),
                Collections.nCopies(carriers.size(), Wiring.of("test", null, null)));
    }

    private Context start(Station station, List<Wiring> wirings) throws IOException {
        var driver =
                new Driver(
                        station,
                        isCallerDriven
                                ? null
                                : "ubswitch-endpoint-"
                                        + (cna == 0 ? nameplate().name() : Checks.cnaText(cna)),
                        gathersAnswers);
        driver.start();
        int address = cna != 0 ? cna : enrolment.awaitCna(driver, nameplate());
        var inspector = new Inspector(address, driver, wirings);
        var context = new Context(address, driver, inspector);
        try {
            inspection.applyTo(inspector);
        } catch (IOException failure) {
            context.close();
            throw failure;
        }
        return context;
    }

    private Nameplate nameplate() {
        return enrolment.nameplate(cna, ports.place());
    }

    private EngineSettings settings(int portCount) {
        List<Integer> npis =
                npiById.isEmpty()
                        ? List.of(NetworkSettings.DEFAULT_NPI)
                        : List.copyOf(npiById.values());
        return new EngineSettings(
                new NetworkSettings(cna, ports.cnas(portCount), upi, npis, ipPlan, laneBySl),
                TransportSettings.defaults(mtu, peerTimeoutNs)
                        .with(congestionControl, priorityLanes, laneWeights),
                format,
                receiverTimeoutNs);
    }
}
