package io.ubswitch.wire;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Literal bytes for tests. Segments have no spare byte, so any stray access throws. */
public final class Hex {
    private Hex() {}

    public static MemorySegment bytes(String hex) {
        return MemorySegment.ofArray(HexFormat.of().parseHex(plain(hex)));
    }

    public static String of(MemorySegment bytes) {
        return HexFormat.of().formatHex(bytes.toArray(ValueLayout.JAVA_BYTE));
    }

    public static String plain(String hex) {
        return hex.replaceAll("\\s", "");
    }

    /** What a writer leaves in a buffer that was full of ones. */
    public static String written(int length, Consumer<MemorySegment> writer) {
        MemorySegment buffer = bytes("ff".repeat(length));
        writer.accept(buffer);
        return of(buffer);
    }
}
