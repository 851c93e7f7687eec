package io.ubswitch.endpoint.inspect;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** What a port was opened on. */
public record Wiring(String type, @Nullable String listen, @Nullable String peer) {
    public static Wiring of(
            String type, @Nullable InetSocketAddress listen, @Nullable InetSocketAddress peer) {
        return new Wiring(type, text(listen), text(peer));
    }

    private static @Nullable String text(@Nullable InetSocketAddress address) {
        if (address == null) {
            return null;
        }
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
