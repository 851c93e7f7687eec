package io.ubswitch.management;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.link.Neighbour;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.random.RandomGenerator;

/** An agent on a switch that routes everything to port 1. Its ids count from 0x123456789abc. */
final class FakeSwitch implements SwitchNode {
    static final long ID = 0x1234_5678_9abcL;

    /** Each frame's port, a colon, and its bytes. */
    final List<String> sent = new ArrayList<>();

    final List<Reply> replies = new ArrayList<>();
    final SwitchAgent agent;
    Decision decision = new Decision(1, "");
    long nowNs;

    private final int cna;
    private long nextId = ID;

    FakeSwitch(int cna) {
        this.cna = cna;
        RandomGenerator counting = () -> nextId++;
        agent = new SwitchAgent(this, counting, replies::add);
    }

    static String plain(String hex) {
        return hex.replaceAll("\\s", "");
    }

    static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(plain(hex));
    }

    void receive(int port, String hex) {
        receive(port, MemorySegment.ofArray(bytes(hex)));
    }

    void receive(int port, MemorySegment frame) {
        agent.onFrame(port, frame, nowNs);
    }

    @Override
    public String name() {
        return "a";
    }

    @Override
    public int cna() {
        return cna;
    }

    @Override
    public String portName(int port) {
        return "p" + port;
    }

    @Override
    public Neighbour neighbour(int port) {
        return Neighbour.ofEndpoint(port);
    }

    @Override
    public Decision route(MemorySegment frame) {
        return decision;
    }

    @Override
    public Decision rehearse(int ingress, MemorySegment head) {
        return decision;
    }

    @Override
    public boolean send(int port, MemorySegment frame) {
        return sent.add(port + ":" + HexFormat.of().formatHex(frame.toArray(JAVA_BYTE)));
    }
}
