package io.ubswitch.link;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret that the two ends of a link share. It gives out only what is derived from it. */
public final class LinkKey {
    public static final int MIN_BYTES = 32;

    private static final String HMAC = "HmacSHA256";

    private final SecretKeySpec secret;

    public LinkKey(byte[] secret) {
        if (secret.length < MIN_BYTES) {
            throw new IllegalArgumentException("a link key has at least " + MIN_BYTES + " bytes");
        }
        this.secret = new SecretKeySpec(secret, HMAC);
    }

    /** Signs hellos, which come before there is a session. */
    Mac helloSigner() {
        return mac(new SecretKeySpec(derive("hello", 0, 0), HMAC));
    }

    /** The AES-256 key for one direction of one session. */
    SecretKeySpec sessionKey(long senderId, long receiverId) {
        return new SecretKeySpec(derive("session", senderId, receiverId), "AES");
    }

    private byte[] derive(String purpose, long senderId, long receiverId) {
        Mac mac = mac(secret);
        mac.update(("ubswitch link 1 " + purpose).getBytes(StandardCharsets.US_ASCII));
        return mac.doFinal(ByteBuffer.allocate(16).putLong(senderId).putLong(receiverId).array());
    }

    private static Mac mac(SecretKeySpec key) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException impossible) {
            throw new AssertionError("every JDK has " + HMAC, impossible);
        }
    }
}
