package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Lookup;
import io.ubswitch.endpoint.inspect.InspectionServer;
import io.ubswitch.endpoint.inspect.Wiring;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Behaviour;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint of a fabric: an address, its ports, and the segments and Jetties that use them. Any
 * thread may use it.
 *
 * {@snippet :
 * try (Context context = Context.builder().cna(0x101).listen(own).peer(switchPort).open()) {
 *     Segment local = context.register(Arena.ofAuto().allocate(4096));
 *     RemoteSegment remote = context.importSegment(0x202, "data", token, Duration.ofSeconds(5));
 *     Jfc completions = context.createJfc();
 *     Jetty jetty = context.jetty(completions).create();
 *     jetty.postWrite(1, local, 0, remote, 0, 4096);
 *     Completion completion = new Completion();
 *     if (completions.await(completion, Duration.ofMinutes(1))) {
 *         completion.orThrow();
 *     }
 * }
 * }
 */
public final class Context implements AutoCloseable {
    /** A hint has 8 bits, so it could not reach more. */
    private static final int MAX_GROUP_MEMBERS = 256;

    static {
        Insides.install(new ContextInsides());
    }

    private final int cna;
    private final Driver driver;
    private final Inspector inspector;
    private volatile @Nullable InspectionServer inspection;

    Context(int cna, Driver driver, List<Wiring> wirings) {
        this.cna = cna;
        this.driver = driver;
        inspector = new Inspector(this, wirings);
    }

    /** Starts the settings of a new context. */
    public static ContextBuilder builder() {
        return new ContextBuilder();
    }

    /** This endpoint's address on the fabric. */
    public int cna() {
        return cna;
    }

    /** Registers native memory for this context's own work. No peer can reach it. */
    public Segment register(MemorySegment memory) {
        return register(memory, 0);
    }

    /**
     * Registers native memory that peers with the token may use as {@code access} allows. Unless
     * the context is caller-driven, its arena cannot be a confined one.
     */
    public Segment register(MemorySegment memory, int token, Access... access) {
        return segment(memory).token(token).access(access).register();
    }

    /** Starts the settings of a new segment, for what {@link #register} does not have. */
    public SegmentBuilder segment(MemorySegment memory) {
        return new SegmentBuilder(driver, requireNonNull(memory));
    }

    /**
     * The same for new memory of up to 1 TiB, which holds zeros and takes up room only where it is
     * used. A peer's first access to a page meets a page fault, and is retried.
     */
    public SegmentBuilder reserve(long bytes) {
        if (bytes < 1 || bytes > Pages.MAX_SEGMENT_BYTES) {
            throw new IllegalArgumentException(
                    "a reserved segment has 1 byte to 1 TiB, not " + bytes);
        }
        return segment(new LazyMemory().allocate(bytes)).onFirstUse((pages, _) -> back(pages));
    }

    /**
     * Makes a TokenID for several segments.
     *
     * @param isExclusive whether it admits only requests with {@link Jfs#EXCLUSIVE}
     */
    public TokenId createTokenId(boolean isExclusive) {
        try (var _ = driver.hold()) {
            driver.requireOpen();
            return new TokenId(driver, driver.engine().entity().regions().allocate(isExclusive));
        }
    }

    /** Makes a completion queue that cannot overflow. */
    public Jfc createJfc() {
        return createJfc(Integer.MAX_VALUE);
    }

    /**
     * Makes a completion queue that overflows as hardware's does: an entry past the depth raises an
     * event and puts its Jetty in Error. The entry is kept all the same.
     */
    public Jfc createJfc(int depth) {
        driver.requireOpen();
        return new Jfc(
                driver,
                new Completions(Checks.within("a JFC's depth", depth, 1, Integer.MAX_VALUE)));
    }

    /** Makes a queue for the events of JFCs. */
    public Jfce createJfce() {
        driver.requireOpen();
        return new Jfce(driver);
    }

    /** Puts 1 to 256 Jetties or JFRs behind one id, which senders need this token for. */
    public JettyGroup createJettyGroup(
            GroupPolicy policy, int token, List<? extends Receiver> members) {
        Checks.within("a group's number of members", members.size(), 1, MAX_GROUP_MEMBERS);
        try (var _ = driver.hold()) {
            List<WorkQueues> queues =
                    members.stream().map(member -> Inbox.of(member).queuesFor(driver)).toList();
            return new JettyGroup(
                    driver,
                    driver.engine()
                            .entity()
                            .jetties()
                            .createGroup(token, requireNonNull(policy), queues));
        }
    }

    /** Makes a Jetty with blocking calls and futures, for up to 65,536 of each kind at a time. */
    public AsyncJetty createAsyncJetty() {
        return createAsyncJetty(_ -> {});
    }

    /** The same with other settings, as in {@code createAsyncJetty(jetty -> jetty.token(1234))}. */
    public AsyncJetty createAsyncJetty(Consumer<JettyBuilder> settings) {
        Jfc completions = createJfc();
        JettyBuilder builder =
                jetty(completions)
                        .sendDepth(JettyBuilder.MAX_DEPTH)
                        .receiveDepth(JettyBuilder.MAX_DEPTH);
        return new AsyncJetty(builder.createWithOneQueue(settings), completions.entries);
    }

    /** Starts the settings of a new Jetty, JFS or JFR whose work completes in this queue. */
    public JettyBuilder jetty(Jfc completions) {
        return new JettyBuilder(driver, completions);
    }

    /**
     * Waits until the endpoint with this CNA answers. It need not have started yet.
     *
     * @throws FabricException if the timeout passes first
     */
    public void awaitPeer(int peerCna, Duration timeout)
            throws FabricException, InterruptedException {
        lookUp(peerCna, Directory.Name.PEER, "cannot reach", timeout);
    }

    /**
     * Waits until a peer has published a segment under this name, and imports it. The peer checks
     * the token at each access, not now.
     *
     * @throws FabricException if the timeout passes first
     */
    public RemoteSegment importSegment(int peerCna, String name, int token, Duration timeout)
            throws FabricException, InterruptedException {
        String failure = "cannot import the segment \"" + name + "\" from";
        return new RemoteSegment(
                lookUp(peerCna, Directory.Name.ofSegment(name), failure, timeout).toRemote(token));
    }

    /**
     * Waits until a peer has published a Jetty under this name, and imports it. The peer checks the
     * token at each message, not now.
     *
     * @throws FabricException if the timeout passes first
     */
    public RemoteJetty importJetty(int peerCna, String name, int token, Duration timeout)
            throws FabricException, InterruptedException {
        String failure = "cannot import the Jetty \"" + name + "\" from";
        return new RemoteJetty(
                lookUp(peerCna, Directory.Name.ofJetty(name), failure, timeout).toRemote(token));
    }

    /**
     * Imports a segment by its {@link Segment#descriptor}, once its owner answers.
     *
     * @throws IllegalArgumentException if the text is no such descriptor
     * @throws FabricException if the timeout passes first, or the owner has restarted since
     */
    public RemoteSegment importSegment(String descriptor, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return new RemoteSegment(confirm(Descriptor.SEGMENT.decode(descriptor, token), timeout));
    }

    /** The same for a Jetty, a JFR or a group. */
    public RemoteJetty importJetty(String descriptor, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return new RemoteJetty(confirm(Descriptor.JETTY.decode(descriptor, token), timeout));
    }

    /** Whether it has no agent thread, and so works only inside its users' calls. */
    public boolean isCallerDriven() {
        return !driver.hasAgent();
    }

    /**
     * Whether the link of any port is up. A caller-driven context knows only what it saw at its
     * last poll.
     */
    public boolean isLinkUp() {
        try (var _ = driver.hold()) {
            return driver.isOpen() && driver.engine().isUp();
        }
    }

    /** Starts sending what was posted, in the calling thread, as far as the link has room. */
    public void flush() {
        driver.progress(false);
    }

    /**
     * Handles what has arrived and sends what can go, without waiting. A caller-driven context
     * serves its peers only during this and the other calls that poll or wait.
     *
     * @return whether there was anything to do
     */
    public boolean progress() {
        return driver.progress(true) > 0;
    }

    /**
     * As {@link #progress()}, but goes on, sleeping when it can, until a frame has arrived or the
     * timeout has passed.
     *
     * @return whether a frame arrived
     */
    public boolean progress(Duration timeout) throws InterruptedException {
        return driver.awaitFrame(driver.nowNs() + Checks.timeoutNs(timeout));
    }

    /** Takes the oldest event, if there is one. The latest 256 are kept. */
    public Optional<Event> pollEvent() {
        try (var _ = driver.hold()) {
            return Optional.ofNullable(driver.engine().events().poll()).map(Event::new);
        }
    }

    /** Takes the oldest event, sleeping until there is one or the timeout passes. */
    public Optional<Event> awaitEvent(Duration timeout) throws InterruptedException {
        long deadlineNs = driver.nowNs() + Checks.timeoutNs(timeout);
        Optional<Event> event = pollEvent();
        while (event.isEmpty()
                && driver.await(() -> driver.engine().events().hasEntry(), deadlineNs)) {
            event = pollEvent();
        }
        return event;
    }

    /** Reads a counter, also after closing. */
    public long count(Counter counter) {
        try (var _ = driver.hold()) {
            Tally tally = driver.engine().tally();
            return switch (counter) {
                case FRAMES_SENT -> tally.framesSent;
                case FRAMES_RECEIVED -> tally.framesReceived;
                case RETRANSMITS -> tally.retransmits;
                case LINK_RETRANSMITS ->
                        IntStream.range(0, driver.engine().portCount())
                                .mapToLong(
                                        port ->
                                                driver.engine()
                                                        .link(port)
                                                        .counters()
                                                        .get(LinkCounter.RETRANSMITS))
                                .sum();
                case RNR_RETRIES -> tally.sliceRetries;
                case CONGESTION_NOTIFICATIONS -> tally.notifications;
                case ICRC_ERRORS -> tally.of(Syndrome.ICRC_MISMATCH);
                case DROPPED_FRAMES -> tally.of(Behaviour.DROP);
                case REFUSED_REQUESTS -> tally.of(Behaviour.REFUSE);
                case SOCKET_DROPS -> driver.socketDrops();
            };
        }
    }

    /** How many frames this context dropped, or requests it refused, for one cause. */
    public long count(Syndrome syndrome) {
        try (var _ = driver.hold()) {
            return driver.engine().tally().of(syndrome);
        }
    }

    /**
     * Cancels unfinished work, waits up to a quarter of a second for peers to get their last
     * responses, tells them, and frees the socket. Registered memory is not touched again.
     */
    @Override
    public void close() {
        InspectionServer server = inspection;
        if (server != null) {
            server.close();
        }
        driver.close();
    }

    Inspector inspector() {
        return inspector;
    }

    void serveInspection(Path directory) throws IOException {
        inspection = InspectionServer.start(directory, Checks.cnaText(cna), inspector);
    }

    Driver driver() {
        return driver;
    }

    /** Makes the kernel back the pages, without changing what local work may have put there. */
    private static void back(MemorySegment pages) {
        for (long at = 0; at + Integer.BYTES <= pages.byteSize(); at += Pages.BYTES) {
            ValueLayout.JAVA_INT.varHandle().getAndAdd(pages, at, 0);
        }
    }

    private Remote confirm(Remote described, Duration timeout)
            throws FabricException, InterruptedException {
        int peerCna = described.cna();
        if (lookUp(peerCna, Directory.Name.PEER, "cannot reach", timeout).incarnation()
                != described.incarnation()) {
            throw new FabricException(
                    "the descriptor is from an earlier run of peer %s: %s"
                            .formatted(Checks.cnaText(peerCna), Syndrome.PEER_RESTARTED.describe()),
                    Syndrome.PEER_RESTARTED,
                    peerCna);
        }
        return described;
    }

    private Lookup lookUp(int peerCna, Directory.Name name, String failure, Duration timeout)
            throws FabricException, InterruptedException {
        if (Checks.cna(peerCna) == cna) {
            throw new IllegalArgumentException(
                    Checks.cnaText(cna) + " is this context's own CNA; give the peer's");
        }
        long deadlineNs = driver.nowNs() + Checks.timeoutNs(timeout);
        Lookup lookup;
        try (var _ = driver.hold()) {
            driver.requireOpen();
            lookup = driver.engine().directory().ask(peerCna, name);
            driver.wake();
        }
        Syndrome cause;
        try {
            driver.await(lookup::isDone, deadlineNs);
        } finally {
            try (var _ = driver.hold()) {
                cause = driver.engine().directory().end(lookup);
            }
        }
        if (cause != Syndrome.NONE) {
            throw new FabricException(
                    "%s peer %s within %d ms: %s"
                            .formatted(
                                    failure,
                                    Checks.cnaText(peerCna),
                                    TimeUnit.MILLISECONDS.convert(timeout),
                                    cause.describe()),
                    cause,
                    peerCna);
        }
        return lookup;
    }
}
