package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Invariants.checkStable;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.Claim;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.ConfigPacket;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.management.message.ManagementFrames;
import io.ubswitch.management.message.Register;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import io.ubswitch.management.message.Way;
import io.ubswitch.wire.transaction.Mgmtetah;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Management frames, with their ICRC made right. The reader may only return null, and what it
 * accepts survives a round trip. The {@code switch} and {@code endpoint} targets take such frames
 * on to the agents, and {@code manager} takes the replies.
 */
final class ManagementFuzz implements FuzzTarget {
    private final ManagementFrames frames = new ManagementFrames();

    static List<byte[]> requests() {
        return requests(Guid.ofSwitch(SwitchFuzz.NAME), SocketlessSwitch.CNA);
    }

    /** A request of each kind, for a neighbour. */
    static List<byte[]> requests(Guid guid, int cna) {
        var page = new RoutePage(new TreeMap<>(Map.of(0x500, List.of(new Way(1, 1)))));
        List<ScanPdu> pdus =
                new ArrayList<>(
                        List.of(
                                ScanPdu.topologyQuery(guid, 0),
                                ScanPdu.setCna(guid, cna),
                                ScanPdu.getPortCna(guid, 0)));
        for (Vendor kind : Vendor.values()) {
            ByteBuffer content =
                    switch (kind) {
                        case CLAIM -> Bytes.of(new Claim(7, 1000, "manager")::writeTo);
                        case SET_NETWORKS -> Bytes.of(IpNetworks.DEFAULT::writeTo);
                        case WRITE_ROUTES -> Bytes.of(page::writeTo);
                        case SET_UP_PORTS ->
                                Bytes.of(
                                        bytes ->
                                                Bytes.putPorts(
                                                        bytes, BitSet.valueOf(new long[] {2})));
                        default -> Bytes.ofInt(0);
                    };
            pdus.add(ScanPdu.carrying(guid, kind.request(content)));
        }
        var frames = new ManagementFrames();
        return Stream.concat(
                        pdus.stream()
                                .map(
                                        pdu ->
                                                frames.write(
                                                        ScanPacket.request(
                                                                List.of(0), List.of(0), pdu))),
                        Stream.of(
                                        ConfigMessage.write(Register.MANAGER_CNA, 0x201),
                                        ConfigMessage.request(
                                                Mgmtetah.CODE_EXCHANGE,
                                                ConfigMessage.NEIGHBOUR_QUERY,
                                                Bytes.of(bytes -> bytes.putLong(0))))
                                .map(
                                        message ->
                                                frames.write(
                                                        new ConfigPacket(
                                                                true, 0x201, cna, 1, 2, 3,
                                                                message))))
                .map(frame -> frame.toArray(JAVA_BYTE))
                .toList();
    }

    @Override
    public List<byte[]> seeds() {
        return requests();
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        return checkStable(Frames.mended(input), this::rewrite);
    }

    private byte[] rewrite(byte[] frame) {
        ScanPacket scan = frames.readScan(MemorySegment.ofArray(frame));
        if (scan != null) {
            return frames.write(scan).toArray(JAVA_BYTE);
        }
        ConfigPacket config = frames.readConfig(MemorySegment.ofArray(frame));
        return config == null ? null : frames.write(config).toArray(JAVA_BYTE);
    }
}
