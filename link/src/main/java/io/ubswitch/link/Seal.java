package io.ubswitch.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Protects a link's datagrams with a pre-shared key: hellos by HMAC, and all others by AES-GCM
 * under keys that belong to one session. The JDK's cipher allocates a little for each datagram.
 */
final class Seal implements DatagramSink {
    /** A tag and a count, or as many bytes of HMAC. */
    static final int OVERHEAD = 24;

    /** Version, type, length and session are authenticated, but not encrypted. */
    private static final int CLEAR_BYTES = 8;

    private static final int TAG_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int MAX_DATAGRAM_BYTES = 64 * 1024;
    private static final int STAGING_BYTES = 4 * MAX_DATAGRAM_BYTES;

    private final LinkKey key;
    private final DatagramSink sink;
    private final Mac helloSigner;

    // One cipher for each direction, so that neither expands its key again for every datagram.
    private final Cipher encrypter = newCipher();
    private final Cipher decrypter = newCipher();

    private final MemorySegment staging;
    private final ByteBuffer input = ByteBuffer.allocate(MAX_DATAGRAM_BYTES);
    private final ByteBuffer output = ByteBuffer.allocate(MAX_DATAGRAM_BYTES);
    private final ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);
    private int stagedBytes;

    private @Nullable Keys keys;
    private long sentCount;

    private record Keys(
            SecretKeySpec sending, SecretKeySpec receiving, int session, ReplayWindow seen) {}

    Seal(LinkKey key, DatagramSink sink, SegmentAllocator memory) {
        this.key = key;
        this.sink = sink;
        helloSigner = key.helloSigner();
        staging = memory.allocate(STAGING_BYTES);
    }

    void beginSession(long localId, long peerId, int incomingSession) {
        keys =
                new Keys(
                        key.sessionKey(localId, peerId),
                        key.sessionKey(peerId, localId),
                        incomingSession,
                        new ReplayWindow());
        sentCount = 0;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        int sealedLength = length + OVERHEAD;
        int type = LinkHeader.type(buffer, offset);
        MemorySegment.copy(buffer, offset, MemorySegment.ofBuffer(input), 0, length);
        LinkHeader.writeStart(
                MemorySegment.ofBuffer(input), 0, type | LinkHeader.SEALED, sealedLength);
        if (type == LinkHeader.HELLO) {
            output.put(0, input.array(), 0, length).put(length, signature(length));
        } else {
            encrypt(length);
        }
        if (stagedBytes + sealedLength > STAGING_BYTES) {
            flush();
        }
        MemorySegment.copy(output.array(), 0, staging, JAVA_BYTE, stagedBytes, sealedLength);
        sink.send(staging, stagedBytes, sealedLength);
        stagedBytes += sealedLength;
    }

    @Override
    public void flush() {
        sink.flush();
        stagedBytes = 0;
    }

    /**
     * Turns a sealed datagram into a plain one, in place and {@link #OVERHEAD} bytes shorter.
     *
     * @return why it is refused, or null if it is genuine
     */
    @Nullable LinkCounter open(MemorySegment buffer, long offset, int sealedLength) {
        int length = sealedLength - OVERHEAD;
        if (length < LinkHeader.LENGTH) {
            return LinkCounter.WRONG_KEY;
        }
        int type = LinkHeader.type(buffer, offset) & ~LinkHeader.SEALED;
        MemorySegment.copy(buffer, JAVA_BYTE, offset, input.array(), 0, sealedLength);
        LinkCounter refusal =
                type == LinkHeader.HELLO ? verifyHello(length) : decrypt(buffer, offset, length);
        if (refusal == null) {
            LinkHeader.writeStart(buffer, offset, type, length);
        }
        return refusal;
    }

    private byte[] signature(int length) {
        helloSigner.update(input.array(), 0, length);
        return Arrays.copyOf(helloSigner.doFinal(), OVERHEAD);
    }

    private @Nullable LinkCounter verifyHello(int length) {
        byte[] stated = Arrays.copyOfRange(input.array(), length, length + OVERHEAD);
        return MessageDigest.isEqual(signature(length), stated) ? null : LinkCounter.WRONG_KEY;
    }

    private void encrypt(int length) {
        if (keys == null) {
            throw new IllegalStateException("only a hello can be sent before a session");
        }
        try {
            run(Cipher.ENCRYPT_MODE, keys.sending(), ++sentCount, length);
        } catch (GeneralSecurityException impossible) {
            throw new AssertionError("AES-GCM failed to encrypt", impossible);
        }
        output.put(0, input.array(), 0, CLEAR_BYTES).putLong(length + TAG_BYTES, sentCount);
    }

    private @Nullable LinkCounter decrypt(MemorySegment buffer, long offset, int length) {
        if (keys == null || LinkHeader.session(buffer, offset) != keys.session()) {
            return LinkCounter.WRONG_SESSION;
        }
        long count = input.getLong(length + TAG_BYTES);
        try {
            run(Cipher.DECRYPT_MODE, keys.receiving(), count, length + TAG_BYTES);
        } catch (AEADBadTagException _) {
            return LinkCounter.WRONG_KEY;
        } catch (GeneralSecurityException impossible) {
            throw new AssertionError("AES-GCM failed to decrypt", impossible);
        }
        if (!keys.seen().add(count)) {
            return LinkCounter.REPLAYED;
        }
        MemorySegment.copy(
                output.array(),
                CLEAR_BYTES,
                buffer,
                JAVA_BYTE,
                offset + CLEAR_BYTES,
                length - CLEAR_BYTES);
        return null;
    }

    /** Transforms the input up to {@code end} into the same place in the output. */
    private void run(int mode, SecretKeySpec sessionKey, long count, int end)
            throws GeneralSecurityException {
        nonce.putLong(NONCE_BYTES - Long.BYTES, count);
        Cipher used = mode == Cipher.ENCRYPT_MODE ? encrypter : decrypter;
        used.init(mode, sessionKey, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce.array()));
        used.updateAAD(input.array(), 0, CLEAR_BYTES);
        used.doFinal(input.array(), CLEAR_BYTES, end - CLEAR_BYTES, output.array(), CLEAR_BYTES);
    }

    private static Cipher newCipher() {
        try {
            return Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException impossible) {
            throw new AssertionError("every JDK has AES-GCM", impossible);
        }
    }
}
