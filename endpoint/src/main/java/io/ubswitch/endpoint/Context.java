package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Pages;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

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

    private final int cna;
    private final Driver driver;
    private final Importer importer;
    private final Inspector inspector;

    Context(int cna, Driver driver, Inspector inspector) {
        this.cna = cna;
        this.driver = driver;
        this.inspector = inspector;
        importer = new Importer(cna, driver);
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
        importer.awaitPeer(peerCna, timeout);
    }

    /**
     * Waits until a peer has published a segment under this name, and imports it. The peer checks
     * the token at each access, not now.
     *
     * @throws FabricException if the timeout passes first
     */
    public RemoteSegment importSegment(int peerCna, String name, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return new RemoteSegment(importer.segment(peerCna, name, timeout).toRemote(token));
    }

    /**
     * Waits until a peer has published a Jetty under this name, and imports it. The peer checks the
     * token at each message, not now.
     *
     * @throws FabricException if the timeout passes first
     */
    public RemoteJetty importJetty(int peerCna, String name, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return new RemoteJetty(importer.jetty(peerCna, name, timeout).toRemote(token));
    }

    /**
     * Imports a segment by its {@link Segment#descriptor}, once its owner answers.
     *
     * @throws IllegalArgumentException if the text is no such descriptor
     * @throws FabricException if the timeout passes first, or the owner has restarted since
     */
    public RemoteSegment importSegment(String descriptor, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return new RemoteSegment(
                importer.confirm(Descriptor.SEGMENT.decode(descriptor, token), timeout));
    }

    /** The same for a Jetty, a JFR or a group. */
    public RemoteJetty importJetty(String descriptor, int token, Duration timeout)
            throws FabricException, InterruptedException {
        return new RemoteJetty(
                importer.confirm(Descriptor.JETTY.decode(descriptor, token), timeout));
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
            return inspector.count(counter);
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
        inspector.close();
        driver.close();
    }

    Inspector inspector() {
        return inspector;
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
}
