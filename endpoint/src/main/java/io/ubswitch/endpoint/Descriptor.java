package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Directory;
import io.ubswitch.endpoint.jetty.Remote;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** The text that stands for a segment or a Jetty. docs/endpoint-protocol.md gives the format. */
enum Descriptor {
    SEGMENT("ubs1:", "segment", 32),
    JETTY("ubj1:", "Jetty", 16);

    private static final int LONGEST_TEXT = 1024;

    /** What a shell, a file or a mail adds: blanks, line ends, quotes and a byte-order mark. */
    private static final Pattern WRAPPING = Pattern.compile("[\\s\\uFEFF\"']");

    private final String prefix;
    private final String noun;
    private final int bodyBytes;

    Descriptor(String prefix, String noun, int bodyBytes) {
        this.prefix = prefix;
        this.noun = noun;
        this.bodyBytes = bodyBytes;
    }

    String encode(int cna, long incarnation, Directory.Entry entry) {
        ByteBuffer bytes = ByteBuffer.allocate(bodyBytes + Integer.BYTES);
        bytes.putInt(cna).putLong(incarnation).putInt(entry.id());
        if (this == SEGMENT) {
            bytes.putLong(entry.address()).putLong(entry.length());
        }
        bytes.putInt(checksum(bytes));
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }

    Remote decode(String text, int token) {
        String bare = text.length() > LONGEST_TEXT ? "" : WRAPPING.matcher(text).replaceAll("");
        if (!bare.startsWith(prefix)) {
            throw new IllegalArgumentException(
                    "this is no descriptor of a %s, which starts with %s".formatted(noun, prefix));
        }
        ByteBuffer bytes = bytesOf(bare.substring(prefix.length()));
        if (bytes.capacity() != bodyBytes + Integer.BYTES
                || bytes.getInt(bodyBytes) != checksum(bytes)) {
            throw new IllegalArgumentException(
                    "the %s's descriptor is cut short or changed; copy it again, in its letter case"
                            .formatted(noun));
        }
        int cna = bytes.getInt();
        long incarnation = bytes.getLong();
        int id = bytes.getInt();
        return this == SEGMENT
                ? new Remote(cna, incarnation, id, bytes.getLong(), bytes.getLong(), token)
                : new Remote(cna, incarnation, id, 0, 0, token);
    }

    private static ByteBuffer bytesOf(String base64) {
        try {
            return ByteBuffer.wrap(Base64.getUrlDecoder().decode(base64));
        } catch (IllegalArgumentException _) {
            return ByteBuffer.allocate(0);
        }
    }

    private int checksum(ByteBuffer bytes) {
        var crc = new CRC32();
        crc.update(bytes.slice(0, bodyBytes));
        return (int) crc.getValue();
    }
}
