package io.ubswitch.endpoint.transport;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The messages of well-known Jetty 0, which set channels up and end them. The specification leaves
 * them open (section 8.2.5); docs/endpoint.md gives this project's formats.
 */
sealed interface SetupMessage {
    int JETTY = 0;

    byte[] encode();

    /** Returns null for another version, another type or a value out of range. */
    static @Nullable SetupMessage decode(ByteBuffer bytes) {
        return switch (Datagrams.typeOf(bytes)) {
            case Hello.TYPE -> bytes.remaining() < Hello.BODY_BYTES ? null : Hello.decode(bytes);
            case Reset.TYPE -> bytes.remaining() < Reset.BODY_BYTES ? null : Reset.decode(bytes);
            default -> null;
        };
    }

    /**
     * Offers one end of a channel.
     *
     * @param echo the nonce of the offer that it answers, or 0 in a first call
     * @param isFinal whether the sender has set the channel up, and so needs no answer
     */
    record Hello(ChannelEnd end, long echo, boolean isFinal) implements SetupMessage {
        static final int TYPE = 1;
        static final int BODY_BYTES = 36;

        @Override
        public byte[] encode() {
            return Datagrams.newMessage(TYPE, BODY_BYTES)
                    .putLong(end.incarnation())
                    .putLong(end.nonce())
                    .putInt(end.tpn())
                    .putInt(end.firstPsn())
                    .putShort((short) end.mtu())
                    .putShort((short) (isFinal ? 1 : 0))
                    .putLong(echo)
                    .array();
        }

        private static @Nullable Hello decode(ByteBuffer bytes) {
            var end =
                    new ChannelEnd(
                            bytes.getLong(),
                            bytes.getLong(),
                            bytes.getInt() & ChannelEnd.MASK,
                            bytes.getInt() & ChannelEnd.MASK,
                            bytes.getShort());
            boolean isFinal = (bytes.getShort() & 1) != 0;
            boolean isUsable = end.nonce() != 0 && TransportSettings.isMtu(end.mtu());
            return isUsable ? new Hello(end, bytes.getLong(), isFinal) : null;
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
