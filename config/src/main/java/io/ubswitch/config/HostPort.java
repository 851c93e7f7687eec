package io.ubswitch.config;

/**
 * A socket address that has not been resolved.
 *
 * @param host a host name, an IPv4 address, or an IPv6 address without brackets
 */
public record HostPort(String host, int port) {
    @Override
    public String toString() {
        return host.contains(":") ? "[" + host + "]:" + port : host + ":" + port;
    }
}
