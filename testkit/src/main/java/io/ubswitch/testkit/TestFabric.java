package io.ubswitch.testkit;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A switch of 128 ports and its endpoints, inside this JVM. They run the production code on real
 * threads and the real clock, and use no socket. Any thread may use it.
 *
 * {@snippet :
 * try (TestFabric fabric = TestFabric.start()) {
 *     Context client = fabric.endpoint();
 *     Context server = fabric.endpoint();
 *     fabric.cable(server).lose(0.05);
 *     // ... client.importJetty(server.cna(), ...)
 * }
 * }
 */
public final class TestFabric implements AutoCloseable {
    private static final Duration LONGEST_LINK_START = Duration.ofMinutes(1);
    private static final Duration USUAL_STEP = Duration.ofMillis(2);
    private static final Duration LONGEST_STEP = Duration.ofSeconds(1);
    private static final long NAP_NS = 200_000;

    private final EmbeddedSwitch hub;
    private final SplittableRandom seeds;
    private final List<Attachment> attachments = new ArrayList<>();
    private final AtomicLong stepNs = new AtomicLong(Shuffler.OFF);
    private int lastChosenCna;
    private boolean isClosed;

    private TestFabric(EmbeddedSwitch hub, long seed) {
        this.hub = hub;
        seeds = new SplittableRandom(seed);
    }

    /** Starts a fabric with no endpoints, and the seed 0. */
    public static TestFabric start() {
        return start(0);
    }

    /** Starts a fabric whose chances all follow from this seed. */
    public static TestFabric start(long seed) {
        try {
            return new TestFabric(new EmbeddedSwitch(), seed);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Adds an endpoint at the next free CNA, counting from 1, and returns once its link is up. */
    public Context endpoint() {
        return endpoint(_ -> {});
    }

    /**
     * The same with settings of your own, as in {@code endpoint(b -> b.cna(0x202).mtu(1024))}. The
     * CNA of an endpoint that was closed or killed can be given again, which is a restart.
     *
     * @throws IllegalArgumentException if the CNA is in use, or the settings describe a link
     */
    public Context endpoint(Consumer<ContextBuilder> settings) {
        return endpoint(1, settings);
    }

    /**
     * The same with 1 to 8 ports, each on a cable of its own.
     *
     * @throws IllegalStateException if the switch has too few free ports
     */
    public synchronized Context endpoint(int ports, Consumer<ContextBuilder> settings) {
        if (ports < 1 || ports > NetworkSettings.MAX_PORTS) {
            throw new IllegalArgumentException("an endpoint has 1 to 8 ports, not " + ports);
        }
        requireOpen();
        attachments.removeIf(Attachment::isGone);
        int freeCna = nextFreeCna();
        ContextBuilder builder = Context.builder().cna(freeCna);
        settings.accept(builder);
        Attachment attachment = attach(builder, ports);
        try {
            requireOwnAddresses(attachment.network());
            attachments.add(attachment);
            publishRoutes();
            awaitLinks(attachment);
        } catch (RuntimeException failure) {
            attachment.context().close();
            throw failure;
        }
        if (attachment.hasAddress(freeCna)) {
            lastChosenCna = freeCna;
        }
        return attachment.context();
    }

    /** The cable of an endpoint's first port. */
    public Cable cable(Context endpoint) {
        return cable(endpoint, 0);
    }

    /** The cable of one of its ports, which count from 0. */
    public Cable cable(Context endpoint, int port) {
        List<Cable> cables = attachmentOf(endpoint).cables();
        if (port < 0 || port >= cables.size()) {
            throw new IllegalArgumentException(
                    "the endpoint has ports 0 to %d, not %d".formatted(cables.size() - 1, port));
        }
        return cables.get(port);
    }

    /** The faults that can be forced on an endpoint's operations. */
    public Faults faults(Context endpoint) {
        return new Faults(endpoint, attachmentOf(endpoint).mischief());
    }

    /** As {@link #reorder(Duration)}, with steps of 2 ms. */
    public TestFabric reorder() {
        return reorder(USUAL_STEP);
    }

    /**
     * From now on every endpoint, present or future, holds each request back for one to four steps,
     * and starts them in any order that their flags allow. A program that lacks a {@link
     * Jfs#STRONG_ORDER} or a {@link Jfs#FENCE} then goes wrong with about one seed in three. A seed
     * gives the same order again to requests that are posted as one list, or within one step.
     *
     * @param step above zero, and up to a second
     * @return this fabric
     */
    public synchronized TestFabric reorder(Duration step) {
        if (!step.isPositive() || step.compareTo(LONGEST_STEP) > 0) {
            throw new IllegalArgumentException("a step is above 0 and up to a second, not " + step);
        }
        requireOpen();
        stepNs.set(step.toNanos());
        return this;
    }

    /**
     * Ends an endpoint as the death of its process would: its peers are told nothing, and find out
     * by their {@linkplain ContextBuilder#peerTimeout timeout} or from its successor. To its own
     * users the context is closed.
     */
    public void kill(Context endpoint) {
        attachmentOf(endpoint).cables().forEach(Cable::cut);
        endpoint.close();
    }

    /**
     * Closes the endpoints that are still open, and stops the switch.
     *
     * @throws IllegalStateException if the switch had failed
     */
    @Override
    public synchronized void close() {
        if (isClosed) {
            return;
        }
        isClosed = true;
        try {
            attachments.reversed().forEach(attachment -> attachment.context().close());
        } finally {
            attachments.clear();
            hub.stop();
        }
        hub.requireHealthy();
    }

    private void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("the fabric is closed");
        }
        hub.requireHealthy();
    }

    private synchronized Attachment attachmentOf(Context endpoint) {
        requireOpen();
        for (Attachment attachment : attachments) {
            if (attachment.context().equals(endpoint) && !attachment.isGone()) {
                return attachment;
            }
        }
        throw new IllegalArgumentException("the context is not an open endpoint of this fabric");
    }

    private int nextFreeCna() {
        int cna = lastChosenCna + 1;
        while (isTaken(cna)) {
            cna++;
        }
        return cna;
    }

    private boolean isTaken(int cna) {
        return attachments.stream().anyMatch(attachment -> attachment.hasAddress(cna));
    }

    private void requireOwnAddresses(NetworkSettings network) {
        List<Integer> cnas = new ArrayList<>(network.portCnas());
        cnas.add(network.cna());
        for (int cna : cnas) {
            if (cna != NetworkSettings.NO_PORT_CNA && isTaken(cna)) {
                throw new IllegalArgumentException(
                        "the CNA 0x%06X is in use; close or kill its endpoint first"
                                .formatted(cna));
            }
        }
    }

    private Attachment attach(ContextBuilder builder, int ports) {
        List<Cable> cables = new ArrayList<>();
        boolean isOpened = false;
        try {
            while (cables.size() < ports) {
                cables.add(new Cable(hub, seeds.nextLong()));
            }
            List<Carrier> plugs = cables.stream().<Carrier>map(cable -> cable.plug).toList();
            Context context = Insides.get().open(builder, plugs);
            isOpened = true;
            var mischief = new Mischief(new Shuffler(seeds.split(), stepNs::get));
            NetworkSettings network =
                    Insides.get()
                            .withEngine(
                                    context,
                                    engine -> {
                                        engine.entity().setMeddler(mischief);
                                        return engine.settings().network();
                                    });
            return new Attachment(context, network, List.copyOf(cables), mischief);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } finally {
            if (!isOpened) {
                cables.forEach(cable -> cable.plug.close());
            }
        }
    }

    private void publishRoutes() {
        RouteTable routes = RouteTable.EMPTY;
        for (Attachment attachment : attachments) {
            routes = attachment.addRoutes(routes);
        }
        hub.publish(routes);
    }

    /** The switch would drop what is sent to a port that is not up yet. */
    private void awaitLinks(Attachment attachment) {
        long startNs = System.nanoTime();
        while (!isUp(attachment)) {
            hub.requireHealthy();
            if (System.nanoTime() - startNs > LONGEST_LINK_START.toNanos()) {
                throw new IllegalStateException("the endpoint's link did not come up in a minute");
            }
            if (!attachment.context().progress()) {
                LockSupport.parkNanos(NAP_NS);
            }
        }
    }

    private boolean isUp(Attachment attachment) {
        return attachment.cables().stream().allMatch(cable -> hub.isUp(cable.plug))
                && Insides.get()
                        .withEngine(
                                attachment.context(),
                                engine ->
                                        IntStream.range(0, engine.portCount())
                                                .allMatch(port -> engine.link(port).isUp()));
    }
}
