package io.ubswitch.ports;

import io.ubswitch.link.LinkKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a link's pre-shared key. No message tells anything of what the file holds. */
public final class KeyFile {
    private static final int MAX_BYTES = 4096;
    private static final String ADVICE = "; make one with 'openssl rand -hex 32'";

    private KeyFile() {}

    /** The key is the file's text without white space, so line ends and a BOM do not matter. */
    public static LinkKey read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException missing) {
            throw new IOException("the key file " + file + " does not exist" + ADVICE, missing);
        } catch (AccessDeniedException denied) {
            throw new IOException("no permission to read the key file " + file, denied);
        } catch (IOException failure) {
            throw new IOException(
                    "cannot read the key file " + file + ": " + failure.getMessage(), failure);
        }
        boolean isUtf16 =
                bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[0] ^ bytes[1]) == 1;
        String key =
                new String(bytes, isUtf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8)
                        .replaceAll("[\\s\\uFEFF]", "");
        if (bytes.length > MAX_BYTES
                || key.length() < LinkKey.MIN_BYTES
                || !key.matches("[!-~]*")) {
            throw new IOException(
                    "the key file %s must hold at least %d printable ASCII characters in at most %d bytes%s"
                            .formatted(file, LinkKey.MIN_BYTES, MAX_BYTES, ADVICE));
        }
        return new LinkKey(key.getBytes(StandardCharsets.US_ASCII));
    }
}
