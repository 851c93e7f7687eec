package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Invariants.check;

import io.ubswitch.fabric.manager.Effect;
import io.ubswitch.fabric.manager.FabricManager;
import io.ubswitch.fabric.manager.ManagerSettings;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.forwarding.SwitchSettings;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.ManagementFrames;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;

/**
 * Replies that reach a fabric manager. Piece <i>n</i> answers its <i>n</i>th request, with a
 * status, a GUID and a body. Nothing may be thrown. Every request can be written as a frame, and no
 * CNA is stored for two nodes.
 */
final class ManagerFuzz implements FuzzTarget {
    private static final long MS = 1_000_000;
    private static final int GUID_BYTES = 16;
    private static final int SEED_REPLIES = 40;
    private static final int TRUNK = 1;

    /** What two real switches reply. */
    @Override
    public List<byte[]> seeds() {
        var raw = SocketlessSwitch.Kind.RAW;
        var udp = SocketlessSwitch.Kind.UDP;
        try (var home = new SocketlessSwitch("home", SwitchSettings.NO_CNA, raw, udp);
                var far = new SocketlessSwitch("far", SwitchSettings.NO_CNA, raw, udp)) {
            exchange(home, far, 20);
            List<byte[]> replies = new ArrayList<>();
            manage(
                    SEED_REPLIES,
                    request -> {
                        home.replies.clear();
                        home.member.submit(request, home.nowNs);
                        exchange(home, far, 3);
                        ScanPdu reply = home.replies.getLast().pdu();
                        replies.add(
                                ByteBuffer.allocate(1 + GUID_BYTES + reply.body().remaining())
                                        .put((byte) reply.operand())
                                        .putLong(reply.guid().high())
                                        .putLong(reply.guid().low())
                                        .put(reply.body())
                                        .array());
                        return replies.getLast();
                    });
            return List.of(joined(replies));
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        Queue<byte[]> replies = new ArrayDeque<>(pieces(input));
        return manage(replies.size(), _ -> replies.remove()) == 2;
    }

    /** Returns the number of nodes that got an address. */
    private static int manage(int replyCount, Function<ScanPacket, byte[]> fabric) {
        var manager =
                new FabricManager(
                        new ManagerSettings(
                                1,
                                "manager",
                                RoutingEngine.LAYERED,
                                100 * MS,
                                true,
                                Map.of(),
                                IpNetworks.DEFAULT),
                        Map.of());
        List<ScanPacket> arrived = new ArrayList<>();
        Map<Guid, Integer> stored = Map.of();
        long nowNs = 0;
        for (int round = 0, left = replyCount; left > 0 || !arrived.isEmpty(); round++) {
            check(round < 100 + 100 * replyCount, "the manager keeps asking");
            List<Effect> effects =
                    manager.apply(new FabricManager.Event(nowNs, round == 0, List.copyOf(arrived)));
            arrived.clear();
            for (Effect effect : effects) {
                if (effect instanceof Effect.Send(ScanPacket request) && left-- > 0) {
                    var frames = new ManagementFrames();
                    check(frames.readScan(frames.write(request)) != null, "a request is sound");
                    arrived.add(reply(request, fabric.apply(request)));
                } else if (effect instanceof Effect.Store(Map<Guid, Integer> cnas)) {
                    check(
                            Set.copyOf(cnas.values()).size() == cnas.size(),
                            "no two nodes share a CNA");
                    stored = cnas;
                }
            }
            nowNs = arrived.isEmpty() ? Math.max(nowNs + MS, manager.nextDeadlineNs()) : nowNs + MS;
        }
        return stored.size();
    }

    private static ScanPacket reply(ScanPacket request, byte[] piece) {
        int length =
                Math.clamp(piece.length, 1 + GUID_BYTES, 1 + GUID_BYTES + ScanPdu.MAX_BODY_BYTES);
        var bytes = ByteBuffer.wrap(Arrays.copyOf(piece, length));
        int status = Byte.toUnsignedInt(bytes.get());
        var guid = new Guid(bytes.getLong(), bytes.getLong());
        return ScanPacket.oneWay(request.back(), request.pdu().reply(guid, status, bytes.slice()));
    }

    private static void exchange(SocketlessSwitch one, SocketlessSwitch other, int rounds) {
        for (int round = 0; round < rounds; round++) {
            one.run(MS);
            one.sent.get(TRUNK).take().forEach(datagram -> other.receive(TRUNK, datagram));
            other.run(MS);
            other.sent.get(TRUNK).take().forEach(datagram -> one.receive(TRUNK, datagram));
        }
    }

    @Override
    public int quickCases() {
        return 20;
    }
}
