package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.engine.Lookup;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * One endpoint of a fabric: an address, its ports, and the segments and Jetties that use them.
 *
 * {@snippet :
 * try (Context context = Context.builder().cna(0x101).listen(own).peer(switchPort).open()) {
 *     Segment local = context.register(Arena.ofAuto().allocate(4096));
 *     RemoteSegment remote = context.importSegment(0x202, "data", token, Duration.ofSeconds(5));
 *     CompletionQueue completions = context.createCompletionQueue();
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
    private final int cna;
    private final Driver driver;

    Context(int cna, Driver driver) {
        this.cna = cna;
        this.driver = driver;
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
        int rights = 0;
        for (Access each : access) {
            rights |=
                    switch (each) {
                        case READ -> Region.READ;
                        case WRITE -> Region.WRITE;
                        case ATOMIC -> Region.ATOMIC;
                    };
        }
        checkMemory(memory, rights);
        try (var _ = driver.hold()) {
            driver.requireOpen();
            Region region = driver.engine().entity().regions().register(memory, rights, token);
            return new Segment(driver, memory, region);
        }
    }

    /** Makes a completion queue, which needs no closing. */
    public CompletionQueue createCompletionQueue() {
        driver.requireOpen();
        return new CompletionQueue(driver);
    }

    /** Starts the settings of a new Jetty whose work completes in this queue. */
    public JettyBuilder jetty(CompletionQueue completions) {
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
                case NOTIFICATIONS -> tally.notifications;
                case ICRC_ERRORS -> tally.of(Syndrome.ICRC_MISMATCH);
                case DROPPED_FRAMES -> tally.of(Syndrome.Behaviour.DROP);
                case REFUSED_REQUESTS -> tally.of(Syndrome.Behaviour.REFUSE);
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
        driver.close();
    }

    private void checkMemory(MemorySegment memory, int rights) {
        if (!memory.isNative()) {
            throw new IllegalArgumentException(
                    "heap memory cannot be registered; allocate it from an Arena");
        }
        if (!memory.scope().isAlive()) {
            throw new IllegalArgumentException("the memory's arena is closed");
        }
        if (!driver.canReach(memory)) {
            throw new IllegalArgumentException(
                    "the memory is confined to a thread that does not drive this context; allocate"
                            + " it from Arena.ofShared() or Arena.ofAuto()");
        }
        if (memory.isReadOnly() && (rights & (Region.WRITE | Region.ATOMIC)) != 0) {
            throw new IllegalArgumentException(
                    "read-only memory cannot have Access.WRITE or Access.ATOMIC");
        }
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
