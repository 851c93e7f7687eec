package io.ubswitch.lab;

import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;

/** The addresses of the smallest fabric: two hosts, joined by one switch or by one link. */
public record TwoHosts(Host a, Host b) {
    static final int CNA_A = 0x000101;
    static final int CNA_B = 0x000202;

    public static TwoHosts switched(FreePorts ports) {
        return new TwoHosts(
                new Host("a", CNA_A, ports.address("host a"), ports.address("port a")),
                new Host("b", CNA_B, ports.address("host b"), ports.address("port b")));
    }

    public static TwoHosts direct(FreePorts ports) {
        return new TwoHosts(
                new Host("a", CNA_A, ports.address("host a"), ports.address("host b")),
                new Host("b", CNA_B, ports.address("host b"), ports.address("host a")));
    }

    /** The ports and routes of the switch between them, for {@link Lab#startSwitch}. */
    public String switchSettings(PortType type) {
        return "ports:\n" + port(a, type) + port(b, type) + "routes:\n" + route(a) + route(b);
    }

    private static String port(Host host, PortType type) {
        return "  - {name: %s, type: %s, listen: '%s', peer: '%s'}\n"
                .formatted(host.name(), type.label(), host.peer(), host.listen());
    }

    private static String route(Host host) {
        return "  - {to: %s, via: %s}\n".formatted(Values.formatCna(host.cna()), host.name());
    }
}
