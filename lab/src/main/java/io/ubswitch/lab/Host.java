package io.ubswitch.lab;

import io.ubswitch.config.HostPort;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import java.net.InetSocketAddress;

/**
 * Where an endpoint attaches to a fabric.
 *
 * @param name also names the switch's port that leads to it
 * @param peer the other end of its link
 */
public record Host(String name, int cna, HostPort listen, HostPort peer) {

    /** The settings of an endpoint at this place. */
    public ContextBuilder context() {
        return Context.builder().cna(cna).listen(resolve(listen)).peer(resolve(peer));
    }

    /** A name that is not found stays unresolved, and opening a socket on it says so. */
    public static InetSocketAddress resolve(HostPort address) {
        return new InetSocketAddress(address.host(), address.port());
    }
}
