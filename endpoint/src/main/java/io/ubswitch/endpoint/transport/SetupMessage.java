package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.NetworkSettings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages of well-known Jetty 0, which set channels up and end them. The specification leaves
 * them open (section 8.2.5); docs/endpoint-protocol.md gives this project's formats.
 */
sealed interface SetupMessage {
    int JETTY = 0;

    byte[] encode();

    /** Returns null for another version, another type or a value out of range. */
    static @Nullable SetupMessage decode(ByteBuffer bytes) {
        return switch (Datagrams.typeOf(bytes)) {
            case Hello.TYPE -> bytes.remaining() < Hello.BODY_BYTES ? null : Hello.decode(bytes);
            case Reset.TYPE -> bytes.remaining() < Reset.BODY_BYTES ? null : Reset.decode(bytes);
            case Release.TYPE ->
                    bytes.remaining() < Release.BODY_BYTES
                            ? null
                            : new Release(bytes.getLong(), bytes.getInt());
            default -> null;
        };
    }

    /**
     * Offers one end of a group of channels.
     *
     * @param echo the nonce of the offer that it answers, or 0 in a first call
     * @param isFinal whether the sender has set the channel up, and so needs no answer
     */
    record Hello(ChannelEnd end, long profileKey, long echo, boolean isFinal)
            implements SetupMessage {
        static final int TYPE = 1;
        static final int BODY_BYTES = 48;

        @Override
        public byte[] encode() {
            ByteBuffer bytes =
                    Datagrams.newMessage(TYPE, BODY_BYTES + Integer.BYTES * end.portCnas().size())
                            .putLong(end.incarnation())
                            .putLong(end.nonce())
                            .putInt(end.tpn())
                            .putInt(end.firstPsn())
                            .putShort((short) end.mtu())
                            .putShort((short) (isFinal ? 1 : 0))
                            .putLong(echo)
                            .putLong(profileKey)
                            .putInt(end.portCnas().size());
            end.portCnas().forEach(bytes::putInt);
            byte[] message = new byte[bytes.position()];
            bytes.get(0, message);
            return message;
        }

        private static @Nullable Hello decode(ByteBuffer bytes) {
            long incarnation = bytes.getLong();
            long nonce = bytes.getLong();
            int tpn = bytes.getInt() & ChannelEnd.MASK;
            int firstPsn = bytes.getInt() & ChannelEnd.MASK;
            int mtu = bytes.getShort();
            boolean isFinal = (bytes.getShort() & 1) != 0;
            long echo = bytes.getLong();
            long profileKey = bytes.getLong();
            int portCount = bytes.getInt();
            int mostPorts = Math.min(NetworkSettings.MAX_PORTS, bytes.remaining() / Integer.BYTES);
            if (nonce == 0
                    || !TransportSettings.isMtu(mtu)
                    || portCount < 0
                    || portCount > mostPorts) {
                return null;
            }
            List<Integer> portCnas = Stream.generate(bytes::getInt).limit(portCount).toList();
            var end = new ChannelEnd(incarnation, nonce, tpn, firstPsn, mtu, portCnas);
            return new Hello(end, profileKey, echo, isFinal);
        }
    }

    /** Frees a sequence context, for which the specification has no message. */
    record Release(long profileKey, int scid) implements SetupMessage {
        static final int TYPE = 3;
        static final int BODY_BYTES = 12;

        @Override
        public byte[] encode() {
            return Datagrams.newMessage(TYPE, BODY_BYTES).putLong(profileKey).putInt(scid).array();
        }
    }

    /** Says that the sender has no channel between these TPNs. */
    record Reset(long incarnation, int senderTpn, int receiverTpn) implements SetupMessage {
        static final int TYPE = 2;
        static final int BODY_BYTES = 16;

        @Override
        public byte[] encode() {
            return Datagrams.newMessage(TYPE, BODY_BYTES)
                    .putLong(incarnation)
                    .putInt(senderTpn)
                    .putInt(receiverTpn)
                    .array();
        }

        private static Reset decode(ByteBuffer bytes) {
            return new Reset(
                    bytes.getLong(),
                    bytes.getInt() & ChannelEnd.MASK,
                    bytes.getInt() & ChannelEnd.MASK);
        }
    }
}
