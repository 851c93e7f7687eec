package io.ubswitch.management.agent;

import static java.util.Objects.requireNonNull;

import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.ConfigPacket;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.ManagementFrames;
import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.PortInfo;
import io.ubswitch.management.message.ReadyNotice;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.transaction.Mgmtetah;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Serves a fabric manager for one node: relays source-routed frames, answers those that end here,
 * and reports what happens to the links. One thread uses it.
 *
 * <p>Source-routed frames take each link's last lane, and every node takes them in whole. So they
 * have credit and a queue of their own, and pass a jam on any other lane.
 */
public final class NodeAgent {
    private static final int SELF = -1;

    private final ManagedNode node;
    private final Consumer<ScanPacket> clients;
    private final ManagementFrames frames = new ManagementFrames();
    private final Identity identity;
    private final ConfigSpace registers;
    private final ManagedRoutes routes;
    private final PortWatch watch;
    private final Responder responder;

    /** The last claim, whose return path events take. */
    private @Nullable ScanPacket claim;

    /** Where the last message that was routed by CNA came in. */
    private int managersPort = SELF;

    private int nextMsn;

    /**
     * Makes an agent that has not looked at its ports yet.
     *
     * @param configured {@link Addresses#NONE}, or else a CNA that the node keeps
     * @param clients takes the replies and events for managers that run on this node
     */
    public NodeAgent(ManagedNode node, Addresses configured, Consumer<ScanPacket> clients) {
        this.node = node;
        this.clients = clients;
        identity = new Identity(node, configured);
        registers = new ConfigSpace(node, identity);
        routes = new ManagedRoutes(node);
        watch = new PortWatch(node, routes::forget);
        responder = new Responder(node, identity, registers, routes, watch);
    }

    /** A test that is cheap enough for every frame that a node receives. */
    public static boolean mayWant(MemorySegment buffer, long offset, int length) {
        return ManagementFrames.mayBeManagement(buffer, offset, length)
                || ReadyNotice.isOne(buffer, offset, length);
    }

    /** Takes a frame that {@link #mayWant} allowed, and returns whether it was for the agent. */
    public boolean onFrame(int port, MemorySegment frame, long nowNs) {
        if (ReadyNotice.isOne(frame, 0, (int) frame.byteSize())) {
            poll(nowNs);
            watch.onNeighbourReady(port);
            routes.holdBack(watch.unready());
            return true;
        }
        ScanPacket scan = frames.readScan(frame);
        if (scan != null) {
            onScan(port, scan, frame, nowNs);
            return true;
        }
        ConfigPacket config = frames.readConfig(frame);
        return config != null && onConfig(port, config, nowNs);
    }

    /** Gives a switch a CNA that it keeps, or takes that away with {@link Addresses#UNASSIGNED}. */
    public void configureCna(int cna) {
        identity.configureCna(cna);
    }

    /** Sends a request for a manager that runs on this node. */
    public void submit(ScanPacket request, long nowNs) {
        if (request.forward().isEmpty()) {
            onArrival(request, nowNs);
        } else {
            send(request.forward().getFirst(), frames.write(request));
        }
    }

    /**
     * Acts on what has happened to the ports. Call it after each such change, and at the time that
     * it returns.
     */
    public long poll(long nowNs) {
        List<PortInfo> changed = watch.scan(nowNs);
        routes.holdBack(watch.unready());
        for (PortInfo port : changed) {
            tellReady(port);
            report(port);
        }
        return watch.nextDeadlineNs();
    }

    private void onScan(int port, ScanPacket packet, MemorySegment frame, long nowNs) {
        ManagedNode.Port ingress = node.port(port);
        boolean isRequest = packet.back() != null;
        // All that may come in by an untrusted port is the neighbour's own answer.
        boolean isOwnAnswer =
                !isRequest
                        && packet.step() == 0
                        && packet.pdu().guid().equals(Guid.of(ingress.info().peer()));
        int step = packet.step() + 1;
        if (step > packet.forward().size() || !(ingress.isTrusted() || isOwnAnswer)) {
            return;
        }
        if (step == packet.forward().size()) {
            onArrival(packet, nowNs);
        } else {
            send(packet.forward().get(step), frames.relay(frame));
        }
    }

    private void onArrival(ScanPacket packet, long nowNs) {
        List<Integer> back = packet.back();
        if (back == null) {
            clients.accept(packet);
        } else if (!packet.pdu().isReply()) {
            poll(nowNs);
            sendAlong(back, answer(packet, nowNs));
        }
    }

    private ScanPdu answer(ScanPacket packet, long nowNs) {
        ScanPdu request = packet.pdu();
        boolean isForAnyone =
                request.command() == ScanPdu.TOPOLOGY && request.guid().equals(Guid.NONE);
        if (!packet.isFromManager()) {
            return request.reply(node.guid(), Outcome.NOT_AUTHORISED, Bytes.NONE);
        } else if (!isForAnyone && !request.guid().equals(node.guid())) {
            return request.reply(node.guid(), Outcome.NO_SUCH_TARGET, Bytes.NONE);
        } else if (request.command() != ScanPdu.CARRY) {
            return responder.answer(request);
        }
        try {
            ConfigMessage answer = configure(ConfigMessage.read(request.body()), nowNs);
            if (Vendor.of(answer) == Vendor.CLAIM) {
                claim = packet;
            }
            return request.reply(node.guid(), answer.status(), answer.toBytes());
        } catch (BufferUnderflowException _) {
            return request.reply(node.guid(), Outcome.BAD_LENGTH, Bytes.NONE);
        }
    }

    /** Messages that the agent has no code for are left to an endpoint's program. */
    private boolean onConfig(int port, ConfigPacket packet, long nowNs) {
        ConfigMessage request = packet.message();
        boolean isKnown =
                request.code() == Mgmtetah.CODE_CONFIGURATION
                        || request.code() == Mgmtetah.CODE_EXCHANGE
                        || Vendor.of(request) != null;
        if (!packet.isFromManager()
                || request.isReply()
                || packet.destination() != identity.addresses().cna()
                || !node.port(port).isTrusted()
                || !(isKnown || node.guid().isSwitch())) {
            return false;
        }
        poll(nowNs);
        managersPort = port;
        node.send(port, frames.write(packet.reply(configure(request, nowNs))));
        return true;
    }

    /** A notice can be lost like any frame, so each claim repeats it. */
    private ConfigMessage configure(ConfigMessage request, long nowNs) {
        ConfigMessage answer = responder.answer(request, nowNs);
        Vendor served = Vendor.of(answer);
        if (served == Vendor.START || served == Vendor.CLAIM) {
            watch.ports().forEach(this::tellReady);
        }
        return answer;
    }

    private void tellReady(PortInfo port) {
        if (identity.isStarted() && node.guid().isSwitch() && port.peer().isKnown()) {
            send(port.number(), ReadyNotice.toFrame(node.guid(), Guid.of(port.peer())));
        }
    }

    /** To a manager, a link that traffic should leave is as good as down. */
    private void report(PortInfo port) {
        Addresses own = identity.addresses();
        ConfigMessage event = ConfigMessage.linkEvent(port.isSound(), own.cna(), port.number());
        nextMsn = (nextMsn + 1) & 0xFFFF;
        if (claim != null) {
            sendAlong(
                    requireNonNull(claim.back()),
                    ScanPdu.carrying(node.guid(), event).numbered(claim.pdu().queue(), nextMsn));
        } else if (registers.managerCna() != Addresses.UNASSIGNED && managersPort != SELF) {
            var packet =
                    new ConfigPacket(
                            false,
                            own.cna(),
                            registers.managerCna(),
                            own.eid(),
                            registers.managerEid(),
                            nextMsn,
                            event);
            if (node.port(managersPort).info().isUp()) {
                node.send(managersPort, frames.write(packet));
            }
        }
    }

    private void sendAlong(List<Integer> ports, ScanPdu pdu) {
        ScanPacket packet = ScanPacket.oneWay(ports, pdu);
        if (ports.isEmpty()) {
            clients.accept(packet);
        } else {
            send(ports.getFirst(), frames.write(packet));
        }
    }

    private void send(int number, MemorySegment frame) {
        ManagedNode.Port port = node.port(number);
        if (port.info().isUp()) {
            Lph.setHopFields(frame, 0, port.lanes() - 1, /* keepsCrdVl= */ false);
            node.send(number, frame);
        }
    }
}
