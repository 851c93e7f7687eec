package io.ubswitch.endpoint.network;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.network.Eidh256;
import io.ubswitch.wire.network.Eidh40;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.NthIp;
import io.ubswitch.wire.network.Upih16;
import io.ubswitch.wire.network.Upih32;
import io.ubswitch.wire.transport.Nlp;
import java.lang.foreign.MemorySegment;

/** The partitions that an endpoint is in: their headers in what it sends, and their checks. */
public final class Membership {
    /** The fabric manager's partition, which may send Management to any Entity. */
    private static final int MANAGERS_UPI = 0x7FFF;

    private static final int NOT_HELD = 0;

    private final int eid;
    private final int upi;
    private final int[] npis;

    Membership(NetworkSettings settings) {
        eid = settings.cna();
        upi = settings.upi();
        npis = settings.npis().stream().mapToInt(Integer::intValue).toArray();
    }

    public boolean holdsNpi(int id) {
        return npiOf(id) != NOT_HELD;
    }

    /** What follows a data packet's transport header. RTP and UTP may leave the default out. */
    public int nlp(Route route) {
        if (route.transport == TransportMode.CTP) {
            return route.format == HeaderFormat.CNA16 ? Nlp.UPIH16_EIDH40 : Nlp.UPIH32_EIDH256;
        }
        return route.transport == TransportMode.BYPASS || upi == NetworkSettings.DEFAULT_UPI
                ? Nlp.TAH
                : Nlp.UPIH32_EIDH256;
    }

    /** The bytes of the UPIH and EIDH that an NLP announces. */
    public static int headerLength(int nlp) {
        return switch (nlp) {
            case Nlp.UPIH16_EIDH40 -> Upih16.LENGTH + Eidh40.LENGTH;
            case Nlp.UPIH32_EIDH256 -> Upih32.LENGTH + Eidh256.LENGTH;
            default -> 0;
        };
    }

    public void writeHeaders(MemorySegment buffer, long at, int nlp, int peerCna) {
        if (nlp == Nlp.UPIH16_EIDH40) {
            buffer.set(BigEndian.SHORT, at, (short) upi);
            Eidh40.setSeid(buffer, at + Upih16.LENGTH, eid);
            Eidh40.setDeid(buffer, at + Upih16.LENGTH, peerCna);
        } else if (nlp == Nlp.UPIH32_EIDH256) {
            buffer.set(BigEndian.INT, at, upi);
            Eidh256.setSeid(buffer, at + Upih32.LENGTH, 0, eid);
            Eidh256.setDeid(buffer, at + Upih32.LENGTH, 0, peerCna);
        }
    }

    /** The NPI to stamp for a partition: its id, with this side's privilege in it. */
    int npiOf(int id) {
        for (int npi : npis) {
            if ((npi & ~NetworkSettings.LOW_PRIVILEGE) == id) {
                return npi;
            }
        }
        return NOT_HELD;
    }

    Syndrome check(Packet packet) {
        MemorySegment buffer = packet.buffer();
        if (packet.has(Header.NTH_IP)) {
            int own = npiOf(packet.npiId());
            int theirs = NthIp.npi(buffer, packet.at(Header.NTH_IP));
            if (own == NOT_HELD || (own & theirs & NetworkSettings.LOW_PRIVILEGE) != 0) {
                return Syndrome.NPI_MISMATCH;
            }
        }
        if (packet.has(Header.EIDH40)) {
            return Eidh40.deid(buffer, packet.at(Header.EIDH40)) == eid
                    ? checkUpi(packet, Upih16.upi(buffer, packet.at(Header.UPIH16)))
                    : Syndrome.EID_UNKNOWN;
        }
        if (packet.has(Header.EIDH256)) {
            long at = packet.at(Header.EIDH256);
            return Eidh256.deidHigh(buffer, at) == 0 && Eidh256.deidLow(buffer, at) == eid
                    ? checkUpi(packet, Upih32.upi(buffer, packet.at(Header.UPIH32)))
                    : Syndrome.EID_UNKNOWN;
        }
        // Acknowledgements, notifications and bypass frames cannot have a UPIH.
        return upi != NetworkSettings.DEFAULT_UPI
                        && (packet.has(Header.BTAH) || packet.has(Header.ATAH))
                ? Syndrome.UPI_MISMATCH
                : Syndrome.NONE;
    }

    private Syndrome checkUpi(Packet packet, int stated) {
        boolean isFromManager =
                stated == MANAGERS_UPI
                        && packet.has(Header.MGMTETAH)
                        && packet.has(Header.NTH16)
                        && Nth16.mgmt(packet.buffer(), packet.at(Header.NTH16));
        return stated == upi || isFromManager ? Syndrome.NONE : Syndrome.UPI_MISMATCH;
    }
}
