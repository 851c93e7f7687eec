package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.management.message.Guid;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.wire.link.Plength;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A program that runs the duty cycles of two shards in turn, on real sockets, and prints the cache
 * lines that both of them change, and those that one changes and a neighbour could share. It does
 * so first for traffic that stays on its shard, and then for traffic that crosses.
 *
 * <p>Each shard has a raw port, and two udp ports that are cabled to each other, so that a frame
 * goes round for ever. One of these is paced, so frames queue, are marked and use up credit.
 */
final class SharedLines {
    private static final int SHARDS = 2;
    private static final int ROUNDS = 30;
    private static final int CIRCLING = 0x200;
    private static final int RETURNING = 0x300;
    private static final int UNKNOWN = 0x400;

    private final Random random = new Random(1);
    private final List<Poller> pollers = List.of(new Poller(), new Poller());
    private final List<Cycle> cycles = new ArrayList<>();
    private final List<DatagramSocket> peers = List.of(anySocket(), anySocket());
    private final int[] listenPorts = new int[3 * SHARDS];
    private final Switch core;

    private SharedLines() throws Exception {
        var memory = new LazyMemory();
        core = new Switch(SwitchSettings.blank("sw", SHARDS), memory, this::wake);
        core.observatory().open(System::nanoTime, memory);
        core.shards()
                .forEach(shard -> cycles.add(new DutyCycle(shard, pollers.get(cycles.size()))));
        var compiler = new PortCompiler(Guid.ofSwitch("sw"), UnaryOperator.identity(), memory);
        var table = new PortTable(core, compiler, cycles, Runnable::run, memory);
        SwitchConfig config = config();
        PortChange.prepare(table, config).begin();
        core.publish(
                new RouteCompiler(table::numberOf)
                        .apply(RouteTable.EMPTY, Route.byDestination(config.routes())));
    }

    public static void main(String[] arguments) throws Exception {
        var program = new SharedLines();
        while (!program.core.ports().stream().allMatch(SwitchPort::isUp)) {
            program.cycles.forEach(Cycle::runOnce);
        }
        program.report("apart", shard -> shard);
        program.report("crossing", _ -> SHARDS);
    }

    /** Each shard gets frames for the addresses at some distance from the first of each kind. */
    private void report(String name, IntUnaryOperator distanceByShard) throws Exception {
        // Young collections copy objects in an order of their own, as in a daemon that has run a
        // while.
        for (long before = collections(); collections() < before + 2; ) {
            Reference.reachabilityFence(new byte[1 << 20]);
        }
        var map = new MemoryMap(List.of(core, cycles));
        long collections = collections();
        List<Map<Long, String>> changed = List.of(new HashMap<>(), new HashMap<>());
        long sentBefore = sent();
        for (int round = 0; round < ROUNDS; round++) {
            for (int shard = 0; shard < SHARDS; shard++) {
                offer(shard, distanceByShard.applyAsInt(shard));
                map.noteChanges(new HashMap<>());
                cycles.get(shard).runOnce();
                map.noteChanges(changed.get(shard));
            }
        }
        if (collections() != collections) {
            throw new IllegalStateException("the objects have moved");
        }
        Set<String> shared = new TreeSet<>();
        Set<String> exposed = new TreeSet<>();
        for (Map<Long, String> lines : changed) {
            lines.forEach(
                    (line, what) -> {
                        if (changed.stream().allMatch(each -> each.containsKey(line))) {
                            shared.add(what);
                        }
                        if (!map.hasOneOwner(line)) {
                            exposed.add(what);
                        }
                    });
        }
        System.out.println(name + " frames: " + (sent() - sentBefore));
        System.out.println(
                name + " lines: " + Math.min(changed.getFirst().size(), changed.getLast().size()));
        System.out.println(name + " shared: " + shared);
        System.out.println(name + " exposed: " + exposed);
    }

    private void offer(int shard, int distance) throws IOException {
        var address = new InetSocketAddress("127.0.0.1", listenPorts[shard]);
        for (int count = random.nextInt(20, 40); count > 0; count--) {
            int length = random.nextInt(32, 3000);
            int cna = List.of(CIRCLING, RETURNING, UNKNOWN).get(count % 3) + distance;
            var frame =
                    ByteBuffer.allocate(length)
                            .putInt(
                                    random.nextInt(16) << 21
                                            | 7 << 16
                                            | random.nextInt(4) << 14
                                            | Plength.encode(length - 4))
                            .putInt(7, cna << 8);
            peers.get(shard).send(new DatagramPacket(frame.array(), length, address));
        }
    }

    /** Port n belongs to shard n mod 2. */
    private SwitchConfig config() throws Exception {
        List<DatagramSocket> held = new ArrayList<>();
        for (int port = 0; port < listenPorts.length; port++) {
            held.add(anySocket());
            listenPorts[port] = held.getLast().getLocalPort();
        }
        held.forEach(DatagramSocket::close);
        List<String> ports = IntStream.range(0, listenPorts.length).mapToObj(this::port).toList();
        List<String> routes = new ArrayList<>();
        for (int shard = 0; shard < SHARDS; shard++) {
            routes.add(
                    "{to: %d, via: [p%d, p%d]}".formatted(CIRCLING + shard, shard + 2, shard + 4));
            routes.add("{to: %d, via: p%d}".formatted(RETURNING + shard, shard));
        }
        routes.add("{to: %d, via: [p2, p3, p4, p5]}".formatted(CIRCLING + SHARDS));
        return ConfigReader.parse(
                "name: sw\nspin: true\nqueue-timeout: off\nports: %s\nroutes: %s"
                        .formatted(ports, routes),
                "test");
    }

    private String port(int port) {
        String link = "link-timeout: 1h, failover: off, peer: ";
        String rest =
                switch (port / SHARDS) {
                    case 0 -> "type: raw, peer: " + peers.get(port).getLocalPort();
                    case 1 -> link + listenPorts[port + SHARDS] + ", rate: 10mbit";
                    default -> link + listenPorts[port - SHARDS];
                };
        return "{name: p%d, listen: %d, %s}".formatted(port, listenPorts[port], rest);
    }

    private void wake(int thread) {
        if (thread != Switch.LOCAL_NODE) {
            pollers.get(thread).wake();
        }
    }

    private long sent() {
        return core.ports().stream()
                .mapToLong(port -> port.counters().get(PortCounter.TX_FRAMES))
                .sum();
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    private static DatagramSocket anySocket() throws IOException {
        return new DatagramSocket(new InetSocketAddress("127.0.0.1", 0));
    }
}
