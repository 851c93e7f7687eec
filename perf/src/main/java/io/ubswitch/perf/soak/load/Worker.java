package io.ubswitch.perf.soak.load;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.perf.soak.layers.Layer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/** An endpoint that loads its peers, serves them, and follows the supervisor's orders. */
final class Worker {
    private static final Duration NAP = Duration.ofMillis(20);
    private static final long NEWS_NS = 100_000_000;
    private static final int BATCH = 256;
    private static final int MOST_VIOLATIONS = 20;

    private final Order.Attach self;
    private final Context context;
    private final Line line;
    private final Jfc completions;
    private final Completion completion = new Completion();
    private final Ledger ledger = new Ledger(this::report);
    private final Arrivals arrivals = new Arrivals(ledger);
    private final Inbox inbox;
    private final Layers layers;
    private final List<Partner.Way> ways;
    private final Map<Integer, Partner> partners = new TreeMap<>();
    private final Map<Integer, Integer> hostsByCna = new HashMap<>();
    private int round;
    private int violations;
    private boolean isHalted = true;
    private boolean isDawdling;

    private Worker(Order.Attach self, Context context, Line line)
            throws IOException, InterruptedException {
        this.self = self;
        this.context = context;
        this.line = line;
        completions = context.createJfc();
        inbox = new Inbox(context, completions, self.token(), ledger, arrivals);
        layers = new Layers(context, self, ledger);
        MemorySegment memory = Arena.ofAuto().allocate(self.hosts() * Partner.SHARE_BYTES, 64);
        context.register(memory, self.token(), Access.values()).publish(Partner.SEGMENT);
        ways =
                Service.all(self.hasIp()).stream()
                        .filter(service -> service.canJoin(context.cna(), 0))
                        .map(
                                service ->
                                        new Partner.Way(
                                                service,
                                                service.create(context, completions),
                                                Kind.mixOf(service)))
                        .toList();
    }

    /** Runs until its process is killed. */
    static void run(BlockingQueue<Order> orders, Line line)
            throws IOException, InterruptedException {
        var self = (Order.Attach) orders.take();
        // One host has an agent thread, so that both ways to drive a context are tried.
        ContextBuilder builder = self.site().context().callerDriven(self.host() != Layer.SERVER);
        try (Context context = builder.peerTimeout(self.peerTimeout()).open()) {
            new Worker(self, context, line).loop(orders);
        }
    }

    private void loop(BlockingQueue<Order> orders) throws IOException, InterruptedException {
        long newsAtNs = System.nanoTime();
        while (true) {
            for (Order order = orders.poll(); order != null; order = orders.poll()) {
                obey(order);
            }
            work();
            if (System.nanoTime() - newsAtNs >= 0) {
                layers.collect();
                line.send(ledger.takeDone());
                line.send(standing());
                newsAtNs = System.nanoTime() + NEWS_NS;
            }
        }
    }

    private void obey(Order order) throws InterruptedException {
        switch (order) {
            case Order.Load load -> load(load);
            case Order.Halt _ -> {
                isHalted = true;
                partners.values().forEach(Partner::halt);
                layers.halt();
            }
            case Order.Dawdle dawdle -> isDawdling = dawdle.isOn();
            case Order.Attach _, Order.Measure _ ->
                    throw new IllegalStateException("not an order for now: " + order);
        }
    }

    private void load(Order.Load load) throws InterruptedException {
        round = load.round();
        isHalted = false;
        for (Order.Peer peer : load.peers()) {
            hostsByCna.put(peer.cna(), peer.host());
            if (peer.host() == Layer.SERVER) {
                layers.load(peer);
            }
            List<Partner.Way> shared = waysTo(peer);
            arrivals.awaitUnanswered(
                    peer.host(), shared.stream().map(Partner.Way::service).toList());
            try {
                partners.computeIfAbsent(
                                peer.host(), host -> new Partner(context, self, host, ledger))
                        .load(peer, shared);
            } catch (FabricException failure) {
                report(
                        Check.PROGRESS.violated(
                                "cannot reach h%d: %s", peer.host(), failure.getMessage()));
            }
        }
    }

    /** The peer uses the same ones. */
    private List<Partner.Way> waysTo(Order.Peer peer) {
        return ways.stream()
                .filter(way -> way.service().canJoin(context.cna(), peer.cna()))
                .filter(way -> way.service().isRtp() || !peer.isRtpOnly())
                .toList();
    }

    private void work() throws InterruptedException {
        if (isDawdling) {
            Thread.sleep(NAP);
        }
        inbox.refill(isDawdling ? 1 : Integer.MAX_VALUE);
        if (round == 0) {
            // Until the first round names the peers, their messages wait.
            context.progress(NAP);
            return;
        }
        boolean hasOne = completions.await(completion, NAP);
        for (int taken = 1; hasOne; taken++) {
            if (Inbox.owns(completion)) {
                inbox.onCompletion(completion, hostsByCna.getOrDefault(completion.peerCna(), -1));
            } else {
                ledger.close(
                        completion.id(),
                        completion.opcode(),
                        completion.syndrome(),
                        completion.length());
            }
            hasOne = taken < BATCH && completions.poll(completion);
        }
    }

    private News.Standing standing() {
        Stream<String> unserved =
                partners.entrySet().stream()
                        .flatMap(partner -> partner.getValue().untried(partner.getKey()));
        String untried =
                Stream.of(unserved, layers.untried(), arrivals.unheard())
                        .flatMap(Function.identity())
                        .findFirst()
                        .orElse("");
        String oldest = ledger.oldest().isEmpty() ? layers.unfinished() : ledger.oldest();
        return new News.Standing(
                context.cna(),
                round,
                untried,
                oldest,
                isHalted && oldest.isEmpty() ? books() : null);
    }

    private Books books() {
        JsonObject summary = Json.parse(Insides.get().summary(context));
        JsonObject totals = summary.object("totals");
        JsonObject port = summary.objects("ports").getFirst();
        return new Books(
                partners.values().stream().flatMap(Partner::sent).toList(),
                arrivals.last(),
                layers.missingReceives(totals.number("receives_posted") - inbox.postedCount()),
                totals.number("sends_queued")
                        + totals.number("completions_waiting")
                        + layers.held(),
                context.isLinkUp() && port.has("credit_cells")
                        ? port.texts("credit_cells").stream().map(Long::valueOf).toList()
                        : List.of());
    }

    private void report(Violation violation) {
        if (++violations <= MOST_VIOLATIONS) {
            try {
                line.send(new News.Violated(violation));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
