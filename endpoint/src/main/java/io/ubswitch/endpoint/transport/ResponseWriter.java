package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.StoredPacket;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.wire.transport.CetphCnp;
import io.ubswitch.wire.transport.CetphLdcp;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.Saetph;
import io.ubswitch.wire.transport.TpOpcode;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Builds a channel's acknowledgements and notifications, with what congestion control needs. */
final class ResponseWriter {
    private final ChannelPath path;
    private final Network network;
    private final @Nullable WindowEcho echo;
    private final @Nullable Notifier notifier;

    ResponseWriter(Signal signal, ChannelPath path, Environment environment) {
        this.path = path;
        network = environment.network;
        echo = signal == Signal.LDCP || signal == Signal.CAQM ? new WindowEcho(signal) : null;
        notifier =
                signal == Signal.FECN || signal == Signal.FECN_RTT
                        ? new Notifier(environment)
                        : null;
    }

    /** Notes a data packet that is new, and was not dropped. */
    void onAccepted(Packet packet) {
        if (echo != null) {
            echo.onAccepted(packet.transportBytes(), packet.cci());
        } else if (notifier != null) {
            notifier.onData(packet.cci());
        }
    }

    boolean isIdle() {
        return notifier == null || notifier.isIdle();
    }

    long deadlineNs() {
        return notifier == null ? NO_DEADLINE : notifier.deadlineNs();
    }

    void notifyIfDue() {
        if (notifier == null || !notifier.isDue()) {
            return;
        }
        long at = path.begin(notifier.cci(), Rtph.LENGTH + CetphCnp.LENGTH);
        if (at != Network.NO_ROOM) {
            Rtph.writeResponse(
                    network.buffer(),
                    at,
                    TpOpcode.CNP,
                    path.localTpn(),
                    path.remoteTpn(),
                    0,
                    0,
                    0,
                    0);
            notifier.write(network.buffer(), at + Rtph.LENGTH);
            network.finish();
        }
    }

    /** Sends a TPACK or a TPNAK, and returns false if the link has no room. */
    boolean send(int psn, int rspst, int rspinfo, int tpmsn) {
        int opcode = echo == null ? TpOpcode.TPACK : TpOpcode.TPACK_CC;
        if (begin(opcode, 0, psn, rspst, rspinfo, tpmsn) == Network.NO_ROOM) {
            return false;
        }
        network.finish();
        return true;
    }

    /** Sends a TPSACK with the smallest bitmap that covers so many PSNs from the expected one. */
    boolean sendSack(int expectedPsn, int span, IntMap<StoredPacket> early, int tpmsn) {
        int size = 0;
        while (size < Saetph.MAX_BITMAP_SIZE && Long.SIZE << size <= span) {
            size++;
        }
        int opcode = echo == null ? TpOpcode.TPSACK : TpOpcode.TPSACK_CC;
        long at =
                begin(
                        opcode,
                        Saetph.BITMAP_OFFSET + (Long.BYTES << size),
                        expectedPsn - 1,
                        0,
                        0,
                        tpmsn);
        if (at == Network.NO_ROOM) {
            return false;
        }
        MemorySegment buffer = network.buffer();
        Saetph.write(buffer, at, size, (expectedPsn + span - 1) & ChannelEnd.MASK);
        for (int entry = 0; entry <= span && entry < Long.SIZE << size; entry++) {
            if (entry == 0 || early.get((expectedPsn + entry - 1) & ChannelEnd.MASK) != null) {
                Saetph.setEntry(buffer, at, entry, true);
            }
        }
        network.finish();
        return true;
    }

    /** Writes the RTPH and any CETPH, and returns where the rest goes. */
    private long begin(int opcode, int restBytes, int psn, int rspst, int rspinfo, int tpmsn) {
        int headers = Rtph.LENGTH + (echo == null ? 0 : CetphLdcp.LENGTH);
        long at = path.begin(0, headers + restBytes);
        if (at == Network.NO_ROOM) {
            return at;
        }
        Rtph.writeResponse(
                network.buffer(),
                at,
                opcode,
                path.localTpn(),
                path.remoteTpn(),
                psn,
                rspst,
                rspinfo,
                tpmsn);
        if (echo != null) {
            echo.write(network.buffer(), at + Rtph.LENGTH);
        }
        return at + headers;
    }
}
