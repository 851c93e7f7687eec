package io.ubswitch.endpoint.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.network.Membership;
import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.Route;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.Utph;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * Messages between well-known Jetties: each is one Send over UTP, in mode UNO. They leave ahead of
 * data, and whoever needs an answer asks again, each time by another way.
 */
public final class Datagrams {
    /** Jetty ids below this are well known (section 8.2.5). */
    public static final int WELL_KNOWN_JETTIES = 1024;

    /** The well-known Jetty of Socket over UB. */
    private static final int SOCKET_JETTY = 2;

    private static final int FIRST_USER_JETTY = 32;
    private static final int PING_JETTY = 1023;
    private static final int VERSION = 1;
    private static final int PREFIX_BYTES = 4;
    private static final int MAX_WAITING = 4096;
    private static final int HEADERS = Btah.LENGTH + Mtetah.LENGTH + Ofstetah.LENGTH;

    /** Takes the messages for a well-known Jetty. */
    public interface Listener {
        /** Returns false if the message makes no sense. */
        boolean onMessage(Packet carrier, ByteBuffer message);
    }

    private record Waiting(Route route, int jetty, MemorySegment message) {}

    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private final IntMap<Listener> listeners = new IntMap<>();
    private final Network network;
    private int turn;

    Datagrams(Network network) {
        this.network = network;
    }

    /** Starts a message with its version, its type and two reserved bytes. */
    public static ByteBuffer newMessage(int type, int bodyBytes) {
        return ByteBuffer.allocate(PREFIX_BYTES + bodyBytes).putInt(VERSION << 24 | type << 16);
    }

    /** Reads the start of a message; returns 0 if it is too short or of another version. */
    public static int typeOf(ByteBuffer message) {
        int prefix = message.remaining() < PREFIX_BYTES ? 0 : message.getInt();
        return prefix >>> 24 == VERSION ? (prefix >>> 16) & 0xFF : 0;
    }

    public void listen(int jetty, Listener listener) {
        listeners.put(jetty, listener);
    }

    /** Sends in the profile's format, or with 24-bit addresses if UTP has no such format. */
    public void send(Profile profile, int peerCna, int jetty, byte[] message) {
        HeaderFormat format = profile.format().isIp() ? profile.format() : HeaderFormat.CNA24;
        add(
                new Route(TransportMode.UTP, format, profile.sl(), profile.npiId(), peerCna),
                jetty,
                message);
    }

    /** Sends to wherever a packet came from. */
    public void reply(Packet packet, int jetty, byte[] message) {
        add(
                new Route(
                        TransportMode.UTP,
                        packet.format(),
                        packet.sl(),
                        packet.npiId(),
                        packet.source()),
                jetty,
                message);
    }

    static boolean isWellKnown(Packet packet) {
        return packet.has(Header.UTPH)
                && packet.result() == ParseResult.OK
                && packet.has(Header.OFSTETAH)
                && packet.has(Header.MTETAH)
                && jettyOf(packet) < WELL_KNOWN_JETTIES
                && !isForUsers(jettyOf(packet));
    }

    /** Whether an application's Jetty may have this well-known id. */
    public static boolean isForUsers(int id) {
        return id == SOCKET_JETTY || (id >= FIRST_USER_JETTY && id < PING_JETTY);
    }

    /** Returns false if no listener could use the packet. */
    boolean deliver(Packet packet) {
        Listener listener = listeners.get(jettyOf(packet));
        MemorySegment message =
                packet.buffer().asSlice(packet.payloadOffset(), packet.payloadLength());
        return listener != null
                && listener.onMessage(packet, ByteBuffer.wrap(message.toArray(JAVA_BYTE)));
    }

    /** One that finds no room holds up no other, which may be for another lane or port. */
    void transmit() {
        for (int count = waiting.size(); count > 0; count--) {
            Waiting next = waiting.removeFirst();
            if (!trySend(next)) {
                waiting.addLast(next);
            }
        }
    }

    private static int jettyOf(Packet packet) {
        return Mtetah.tgtTcId(packet.buffer(), packet.at(Header.MTETAH));
    }

    private void add(Route route, int jetty, byte[] message) {
        if (network.isUp() && waiting.size() < MAX_WAITING) {
            route.entropy = turn;
            // The top bits of a multiple, so that messages sent in a fixed cycle try every port.
            route.port = ((turn * 0x9E37_79B9) >>> 24) % network.portCount();
            turn = (turn + 1) & 0xFF;
            waiting.addLast(new Waiting(route, jetty, MemorySegment.ofArray(message)));
        }
    }

    private boolean trySend(Waiting next) {
        int nlp = network.membership().nlp(next.route());
        int lowerHeaders = Utph.LENGTH + Membership.headerLength(nlp);
        int length = (int) next.message().byteSize();
        long start = network.begin(next.route(), lowerHeaders + HEADERS + length);
        if (start == Network.NO_ROOM) {
            return false;
        }
        MemorySegment buffer = network.buffer();
        Utph.write(buffer, start, Rtph.paddingFor(length), nlp);
        network.membership().writeHeaders(buffer, start + Utph.LENGTH, nlp, next.route().peerCna);
        long at = start + lowerHeaders;
        Btah.write(buffer, at, TaOpcode.SEND, Btah.FLAG_MT_EN, 0, Btah.ODR_NO, next.jetty());
        Mtetah.write(buffer, at + Btah.LENGTH, 0, Mtetah.TC_TYPE_QUEUE, next.jetty());
        Ofstetah.write(buffer, at + Btah.LENGTH + Mtetah.LENGTH, 0);
        MemorySegment.copy(next.message(), 0, buffer, at + HEADERS, length);
        network.finish();
        return true;
    }
}
