package io.ubswitch.wire.network;

import java.util.StringJoiner;

/** IP addresses as people write them. */
public final class IpText {
    private static final int GROUPS = 8;

    private IpText() {}

    public static String ipv4(int address) {
        var text = new StringJoiner(".");
        for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            text.add(Integer.toString((address >>> shift) & 0xFF));
        }
        return text.toString();
    }

    /** RFC 5952: the first longest run of two or more zero groups is left out. */
    public static String ipv6(long high, long low) {
        var text = new StringBuilder(":");
        for (long half : new long[] {high, low}) {
            for (int shift = Long.SIZE - Short.SIZE; shift >= 0; shift -= Short.SIZE) {
                text.append(Long.toHexString((half >>> shift) & 0xFFFF)).append(':');
            }
        }
        // Every group now stands between two colons, the first and the last too.
        for (int zeros = GROUPS; zeros >= 2; zeros--) {
            String run = ":" + "0:".repeat(zeros);
            int at = text.indexOf(run);
            if (at >= 0) {
                text.replace(at, at + run.length(), "::");
                break;
            }
        }
        String colons = text.toString();
        return colons.substring(
                colons.startsWith("::") ? 0 : 1, colons.length() - (colons.endsWith("::") ? 0 : 1));
    }
}
