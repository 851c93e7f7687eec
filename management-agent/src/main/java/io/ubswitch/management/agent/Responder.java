package io.ubswitch.management.agent;

import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.Claim;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.Description;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.PortInfo;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.TopologySlice;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.management.message.Way;
import io.ubswitch.wire.transaction.Mgmtetah;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Carries out a manager's requests, however they came. */
final class Responder {
    private static final long NS_PER_MS = 1_000_000;
    private static final int MAX_LISTED_NEIGHBOURS = 26;
    private static final int LIST_FLAG = 0x80;

    private final ManagedNode node;
    private final Identity identity;
    private final ConfigSpace registers;
    private final ManagedRoutes routes;
    private final PortWatch watch;
    private Claim claim = Claim.NONE;
    private long claimedNs;

    Responder(
            ManagedNode node,
            Identity identity,
            ConfigSpace registers,
            ManagedRoutes routes,
            PortWatch watch) {
        this.node = node;
        this.identity = identity;
        this.registers = registers;
        this.routes = routes;
        this.watch = watch;
    }

    /** Answers one of the specification's enumeration commands. */
    ScanPdu answer(ScanPdu request) {
        try {
            return request.reply(node.guid(), Outcome.SUCCESS, enumerate(request));
        } catch (Refusal refusal) {
            return request.reply(node.guid(), refusal.status, Bytes.NONE);
        } catch (BufferUnderflowException _) {
            return request.reply(node.guid(), Outcome.BAD_LENGTH, Bytes.NONE);
        }
    }

    ConfigMessage answer(ConfigMessage request, long nowNs) {
        try {
            return request.reply(Outcome.SUCCESS, configure(request, nowNs));
        } catch (Refusal refusal) {
            return request.reply(refusal.status, Bytes.NONE);
        } catch (BufferUnderflowException _) {
            return request.reply(Outcome.BAD_LENGTH, Bytes.NONE);
        }
    }

    /** A port's CNA comes only from its node's own settings. */
    private ByteBuffer enumerate(ScanPdu request) throws Refusal {
        int opcode = request.opcode();
        if (request.command() == ScanPdu.TOPOLOGY && opcode == ScanPdu.QUERY) {
            return topology(request.operand());
        }
        if (request.command() == ScanPdu.GET_CNA
                && (opcode == ScanPdu.PRIMARY || opcode == ScanPdu.ONE_PORT)) {
            return Bytes.ofInt(
                    opcode == ScanPdu.PRIMARY
                            ? identity.addresses().cna()
                            : portCna(request.body().getInt() & 0xFFFF));
        }
        Refusal.unless(
                request.command() == ScanPdu.SET_CNA
                        && opcode >= ScanPdu.PRIMARY
                        && opcode <= ScanPdu.PRIMARY_AND_PORTS,
                Outcome.BAD_CODE);
        Refusal.unless(opcode != ScanPdu.ONE_PORT, Outcome.BAD_PARAMETER);
        identity.change(identity.addresses().withCna((int) request.body().getLong()));
        return Bytes.NONE;
    }

    private int portCna(int port) throws Refusal {
        Refusal.unless(port < node.portCount(), Outcome.BAD_PARAMETER);
        return node.portCna(port);
    }

    private ByteBuffer topology(int slice) throws Refusal {
        List<PortInfo> ports = watch.ports();
        int slices = Math.max(1, Math.ceilDiv(ports.size(), TopologySlice.PORTS_PER_SLICE));
        Refusal.unless(slice < slices, Outcome.BAD_PARAMETER);
        int first = slice * TopologySlice.PORTS_PER_SLICE;
        int end = Math.min(ports.size(), first + TopologySlice.PORTS_PER_SLICE);
        return new TopologySlice(slice, slices, ports.size(), ports.subList(first, end))
                .toBytes(node.guid().isSwitch());
    }

    private ByteBuffer configure(ConfigMessage request, long nowNs) throws Refusal {
        if (request.code() == Mgmtetah.CODE_CONFIGURATION) {
            return registers.access(request);
        }
        if (request.code() == Mgmtetah.CODE_EXCHANGE) {
            return switch (request.subCode()) {
                // One Entity, which manages itself.
                case ConfigMessage.ENTITY_COUNTS ->
                        Bytes.of(bytes -> bytes.putInt(0).putInt(0x0001_0001).putInt(0));
                case ConfigMessage.NEIGHBOUR_QUERY -> neighbours(request.pdu());
                default -> throw new Refusal(Outcome.BAD_CODE);
            };
        }
        Vendor kind = Vendor.of(request);
        if (kind == null) {
            throw new Refusal(Outcome.BAD_CODE);
        }
        return kind.pdu(serve(kind, Vendor.content(request), nowNs));
    }

    private ByteBuffer neighbours(ByteBuffer query) throws Refusal {
        boolean isList = (query.get() & LIST_FLAG) != 0;
        int count = Byte.toUnsignedInt(query.get());
        query.getShort();
        int[] numbers =
                (isList
                                ? IntStream.generate(query::getChar).limit(count)
                                : IntStream.rangeClosed(query.getChar(), query.getChar()))
                        .toArray();
        List<PortInfo> ports = watch.ports();
        Refusal.unless(
                numbers.length <= MAX_LISTED_NEIGHBOURS
                        && Arrays.stream(numbers).allMatch(number -> number < ports.size()),
                Outcome.BAD_PARAMETER);
        return Bytes.of(bytes -> Arrays.stream(numbers).forEach(n -> ports.get(n).writeTo(bytes)));
    }

    private ByteBuffer serve(Vendor kind, ByteBuffer content, long nowNs) throws Refusal {
        switch (kind) {
            case DESCRIBE -> {
                return Bytes.of(describe(nowNs)::writeTo);
            }
            case READ_ROUTES -> {
                return Bytes.of(routes.readFrom(content.getInt())::writeTo);
            }
            case LOOK_UP -> {
                return Bytes.of(lookUp(content)::writeTo);
            }
            case READ_PORTS -> {
                return reportsFrom(Math.max(0, content.getInt()));
            }
            case CLAIM -> {
                claim = Claim.read(content);
                claimedNs = nowNs;
            }
            case SET_NETWORKS ->
                    identity.change(identity.addresses().withNetworks(IpNetworks.read(content)));
            case WRITE_ROUTES -> routes.write(RoutePage.read(content));
            case SET_UP_PORTS -> routes.setUpPorts(Bytes.ports(content));
            case START -> identity.start();
        }
        return Bytes.NONE;
    }

    private Description describe(long nowNs) {
        int leftMs = (int) Math.max(0, claim.leaseMs() - (nowNs - claimedNs) / NS_PER_MS);
        return new Description(
                node.name(),
                identity.addresses(),
                identity.isCnaFixed(),
                identity.isStarted(),
                watch.fewestLanesToSwitches(),
                routes.digest(),
                routes.upPorts(),
                new Claim(claim.managerId(), leftMs, claim.managerName()));
    }

    private RoutePage lookUp(ByteBuffer cnas) {
        NavigableMap<Integer, List<Way>> found = new TreeMap<>();
        while (cnas.hasRemaining()) {
            int cna = cnas.getInt() & 0xFF_FFFF;
            found.put(cna, node.lookUp(cna).stream().limit(RoutePage.MAX_WAYS).toList());
        }
        return RoutePage.startOf(found);
    }

    private ByteBuffer reportsFrom(int first) {
        return PortReport.page(
                IntStream.range(first, node.portCount())
                        .mapToObj(number -> Optional.ofNullable(node.report(number)))
                        .flatMap(Optional::stream)
                        .iterator());
    }
}
