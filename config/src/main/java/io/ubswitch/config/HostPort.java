package io.ubswitch.config;

import io.ubswitch.wire.network.IpText;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A socket address that has not been resolved.
 *
 * @param host a host name, an IPv4 address, or an IPv6 address without brackets
 */
public record HostPort(String host, int port) {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern FORM =
            Pattern.compile("(?:\\[([^\\]%]+)(%[\\w.-]+)?]|([\\w.-]{1,253})) *: *([^:]+)");
    private static final Pattern NUMERIC_HOST = Pattern.compile("[0-9.]+");

    /** Reads {@code host:port}, {@code [IPv6]:port}, or a bare port, which means loopback. */
    public static HostPort parse(String text) {
        if (Values.isNumber(text)) {
            return new HostPort(LOOPBACK, portOf(text, text));
        }
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            throw new InvalidValueException(
                    text,
                    "is not an address and port; write it as in 127.0.0.1:9000, [::1]:9000 or"
                            + " host:9000");
        }
        int port = portOf(match.group(4), text);
        String host = match.group(3);
        if (host == null) {
            ByteBuffer bytes =
                    IpLiterals.parse(match.group(1))
                            .filter(address -> address.length == IpLiterals.IPV6_BYTES)
                            .map(ByteBuffer::wrap)
                            .orElseThrow(
                                    () ->
                                            new InvalidValueException(
                                                    text,
                                                    "has no IPv6 address in its brackets; write it"
                                                            + " as in [fd00::1]:9000"));
            String zone = Objects.requireNonNullElse(match.group(2), "");
            return new HostPort(IpText.ipv6(bytes.getLong(), bytes.getLong()) + zone, port);
        }
        if (NUMERIC_HOST.matcher(host).matches() && IpLiterals.parse(host).isEmpty()) {
            throw new InvalidValueException(
                    text,
                    "has a wrong IPv4 address; write four numbers from 0 to 255 without leading"
                            + " zeros");
        }
        return new HostPort(host.toLowerCase(Locale.ROOT), port);
    }

    private static int portOf(String port, String whole) {
        try {
            return Values.integer(port, 1, 65_535);
        } catch (InvalidValueException _) {
            throw new InvalidValueException(whole, "has a wrong port number; use 1 to 65535");
        }
    }

    boolean isIpv6() {
        return host.contains(":");
    }

    boolean isIpv4() {
        return NUMERIC_HOST.matcher(host).matches();
    }

    boolean isWildcard() {
        return host.equals("0.0.0.0") || host.equals("::");
    }

    /** Whether it is plain, without resolving names, that both cannot be bound at once. */
    public boolean overlaps(HostPort other) {
        return port == other.port && (covers(other) || other.covers(this));
    }

    private boolean covers(HostPort other) {
        return host.equals(other.host)
                || (host.equals("localhost") && other.host.equals(LOOPBACK))
                || (isWildcard() && isIpv6() == other.isIpv6());
    }

    @Override
    public String toString() {
        return isIpv6() ? "[" + host + "]:" + port : host + ":" + port;
    }
}
