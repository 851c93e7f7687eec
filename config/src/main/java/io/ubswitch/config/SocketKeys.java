package io.ubswitch.config;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The keys of a port that make its {@link Medium.Socket}. */
final class SocketKeys {
    static final List<String> KEYS = List.of("listen", "peer", "mtu");

    private final ListenAddresses addresses;

    SocketKeys(ListenAddresses addresses) {
        this.addresses = addresses;
    }

    Optional<Medium> read(Fields fields) {
        fields.require("listen", "127.0.0.1:9000");
        fields.require("peer", "127.0.0.1:9001");
        Optional<HostPort> listen = fields.value("listen", text -> newListen(text, fields));
        Optional<HostPort> peer = fields.value("peer", text -> peer(text, listen));
        OptionalInt mtu =
                fields.value("mtu", text -> OptionalInt.of(Values.integer(text, 576, 65_535)))
                        .orElse(OptionalInt.empty());
        return listen.flatMap(here -> peer.map(there -> new Medium.Socket(here, there, mtu)));
    }

    static void write(Medium.Socket socket, Tree tree) {
        tree.put("listen", socket.listen().toString());
        tree.put("peer", socket.peer().toString());
        socket.mtuBytes().ifPresent(mtu -> tree.put("mtu", mtu));
    }

    private HostPort newListen(String text, Fields fields) {
        HostPort listen = HostPort.parse(text);
        addresses.claim(text, listen, false, fields);
        return listen;
    }

    private static HostPort peer(String text, Optional<HostPort> listen) {
        HostPort peer = HostPort.parse(text);
        if (peer.isWildcard()) {
            throw new InvalidValueException(
                    text, "is a wildcard; give the one address that the other end listens on");
        }
        if (listen.isPresent()) {
            HostPort local = listen.get();
            if (local.equals(peer)) {
                throw new InvalidValueException(
                        text,
                        "is the port's own address; give the one that the other end listens on");
            }
            if ((local.isIpv4() && peer.isIpv6()) || (local.isIpv6() && peer.isIpv4())) {
                throw new InvalidValueException(
                        text, "cannot be reached from " + local + "; make both IPv4 or both IPv6");
            }
        }
        return peer;
    }
}
