package io.ubswitch.endpoint.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.endpoint.transport.Datagrams;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The messages of well-known Jetty 1, which look published names up. The specification leaves them
 * open (section 8.2.5); docs/endpoint-protocol.md gives this project's formats.
 */
sealed interface NameMessage {
    int JETTY = 1;

    byte[] encode();

    /** Returns null for another version, another type or a value out of range. */
    static @Nullable NameMessage decode(ByteBuffer bytes) {
        return switch (Datagrams.typeOf(bytes)) {
            case Question.TYPE ->
                    bytes.remaining() < Question.FIXED_BYTES ? null : Question.decode(bytes);
            case Answer.TYPE -> bytes.remaining() < Answer.BODY_BYTES ? null : Answer.decode(bytes);
            default -> null;
        };
    }

    /** Asks for the descriptor under a name. */
    record Question(long nonce, Directory.Name name) implements NameMessage {
        static final int TYPE = 1;
        static final int FIXED_BYTES = 10;

        @Override
        public byte[] encode() {
            byte[] text = name.text().getBytes(UTF_8);
            return Datagrams.newMessage(TYPE, FIXED_BYTES + text.length)
                    .putLong(nonce)
                    .put((byte) name.kind())
                    .put((byte) text.length)
                    .put(text)
                    .array();
        }

        private static @Nullable Question decode(ByteBuffer bytes) {
            long nonce = bytes.getLong();
            int kind = Byte.toUnsignedInt(bytes.get());
            byte[] text = new byte[Byte.toUnsignedInt(bytes.get())];
            if (bytes.remaining() < text.length) {
                return null;
            }
            bytes.get(text);
            return new Question(nonce, new Directory.Name(kind, new String(text, UTF_8)));
        }
    }

    /** Gives the descriptor, which is null if nothing has the name. */
    record Answer(long nonce, long incarnation, Directory.@Nullable Entry entry)
            implements NameMessage {
        static final int TYPE = 2;
        static final int BODY_BYTES = 36;

        @Override
        public byte[] encode() {
            Directory.Entry given = entry == null ? new Directory.Entry(0, 0, 0) : entry;
            return Datagrams.newMessage(TYPE, BODY_BYTES)
                    .putLong(nonce)
                    .putLong(incarnation)
                    .putInt(given.id())
                    .putLong(given.address())
                    .putLong(given.length())
                    .array();
        }

        private static @Nullable Answer decode(ByteBuffer bytes) {
            long nonce = bytes.getLong();
            long incarnation = bytes.getLong();
            var entry = new Directory.Entry(bytes.getInt(), bytes.getLong(), bytes.getLong());
            if (entry.length() < 0) {
                return null;
            }
            return new Answer(nonce, incarnation, entry.id() == 0 ? null : entry);
        }
    }
}
