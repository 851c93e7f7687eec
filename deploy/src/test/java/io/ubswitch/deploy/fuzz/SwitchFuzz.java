package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Inputs.joined;
import static io.ubswitch.deploy.fuzz.Inputs.pieces;
import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.link.IpLink;
import io.ubswitch.management.Flow;
import io.ubswitch.management.SwitchNode;
import io.ubswitch.wire.link.Lph;
import java.util.Arrays;
import java.util.List;

/**
 * Frames and IP packets that enter a switch, and so its agents for pings, traces and management.
 * Each piece is tagged with its port. Nothing may be thrown. Every frame is sent, taken by the
 * switch itself or counted as dropped, and none stays in a queue.
 */
final class SwitchFuzz implements FuzzTarget {
    static final String NAME = "sw1";

    private static final SocketlessSwitch.Kind[] PORTS = {
        SocketlessSwitch.Kind.RAW, SocketlessSwitch.Kind.UNTRUSTED, SocketlessSwitch.Kind.TUN
    };
    private static final int TUN = 2;
    private static final long MS = 1_000_000;

    @Override
    public List<byte[]> seeds() {
        List<byte[]> samples = Frames.samples();
        byte[] ipFrame = samples.get(2);
        return List.of(
                joined(
                        List.of(
                                tagged(0, ipFrame),
                                tagged(1, samples.get(6)),
                                tagged(0, samples.get(7)))),
                joined(List.of(tagged(0, samples.get(3)), tagged(0, samples.get(4)))),
                tagged(TUN, Arrays.copyOfRange(ipFrame, IpLink.HEADER_BYTES, ipFrame.length)),
                joined(
                        probes(SocketlessSwitch.CNA).stream()
                                .map(frame -> tagged(0, frame))
                                .toList()),
                joined(ManagementFuzz.requests().stream().map(frame -> tagged(0, frame)).toList()));
    }

    /** A ping and a trace from another switch. */
    static List<byte[]> probes(int cna) {
        var raw = SocketlessSwitch.Kind.RAW;
        try (var other = new SocketlessSwitch("other", 0x201, PORTS[1], raw)) {
            other.agent.ping(cna, 0, 0, 8, 0);
            other.agent.trace(
                    new Flow.Cna(0, Lph.RT_SHORTEST, 0x201, 0x202, 0, 0), SwitchNode.SELF, 0);
            other.run(MS);
            return other.sent.stream().flatMap(port -> port.take().stream()).toList();
        }
    }

    @Override
    public boolean accepts(byte[] input) {
        try (var node = new SocketlessSwitch(NAME, SocketlessSwitch.CNA, PORTS)) {
            List<byte[]> pieces = pieces(input);
            for (byte[] piece : pieces) {
                int port = Inputs.tag(piece) % PORTS.length;
                node.receive(port, port == TUN ? rest(piece) : Frames.mended(rest(piece)));
                node.run(MS);
            }
            node.run(1000 * MS);
            checkEqual(
                    (long) pieces.size(),
                    node.total(PortCounter.RX_FRAMES),
                    "every datagram is counted");
            checkEqual(
                    node.total(PortCounter.RX_FRAMES) + node.total(PortCounter.ORIGINATED_FRAMES),
                    node.total(PortCounter.TX_FRAMES)
                            + node.total(PortCounter.LOCAL_FRAMES)
                            + node.drops(),
                    "every frame is sent, taken or dropped");
            checkEqual(
                    node.sent.stream().mapToLong(port -> port.take().size()).sum(),
                    node.total(PortCounter.TX_FRAMES),
                    "what is counted as sent was sent");
            checkEqual(0L, node.total(PortCounter.QUEUED_BYTES), "the queues empty");
            return node.drops() == 0;
        }
    }

    @Override
    public int quickCases() {
        return 10;
    }
}
