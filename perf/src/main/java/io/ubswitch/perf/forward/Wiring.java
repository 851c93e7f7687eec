package io.ubswitch.perf.forward;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Values;
import io.ubswitch.lab.Host;
import io.ubswitch.lab.TwoHosts;
import java.nio.file.Path;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The way that frames take: from our source through the device under test to our sink.
 *
 * @param dcna the first of the destinations that lead to the sink
 * @param mtu the largest IP packet, if less than the route's
 * @param usesOffloads whether our sockets use GSO and GRO
 */
public record Wiring(
        PortType type, End source, End sink, int dcna, OptionalInt mtu, boolean usesOffloads) {

    /**
     * One of our sockets.
     *
     * @param peer null for a sink that takes datagrams from anywhere
     * @param namespace the file of its network namespace, or null for ours
     */
    public record End(HostPort address, @Nullable HostPort peer, @Nullable Path namespace) {}

    /** For a device that reads no addresses. */
    static final int ANY_DCNA = 0x000202;

    public static Wiring between(TwoHosts hosts, PortType type) {
        Host from = hosts.a();
        Host to = hosts.b();
        return switched(type, from.listen(), from.peer(), to.peer(), to.listen(), to.cna());
    }

    /** Through the ports of a switch that listen at {@code ingress} and {@code egress}. */
    public static Wiring switched(
            PortType type,
            HostPort source,
            HostPort ingress,
            @Nullable HostPort egress,
            HostPort sink,
            int dcna) {
        return new Wiring(
                type,
                new End(source, ingress, null),
                new End(sink, egress, null),
                dcna,
                OptionalInt.empty(),
                true);
    }

    /** Raw frames through a relay, which may send from any address. */
    public static Wiring relayed(HostPort source, HostPort relay, HostPort sink) {
        return switched(PortType.RAW, source, relay, null, sink, ANY_DCNA);
    }

    /** Straight to the sink's address: through a bridge, or through nothing. */
    public static Wiring direct(PortType type, HostPort source, HostPort sink) {
        return switched(type, source, sink, source, sink, ANY_DCNA);
    }

    public Wiring withMtu(int bytes) {
        return new Wiring(type, source, sink, dcna, OptionalInt.of(bytes), usesOffloads);
    }

    public Wiring withoutOffloads() {
        return new Wiring(type, source, sink, dcna, mtu, false);
    }

    public Wiring inNamespaces(@Nullable Path ofSource, @Nullable Path ofSink) {
        return new Wiring(
                type,
                new End(source.address, source.peer, ofSource),
                new End(sink.address, sink.peer, ofSink),
                dcna,
                mtu,
                usesOffloads);
    }

    /** The ports of a switch that fits this wiring, and a route for each destination. */
    public String switchSettings(int destinations) {
        var settings = new StringBuilder("ports:\n");
        settings.append(port("a", source)).append(port("b", sink)).append("routes:\n");
        for (int cna = dcna; cna < dcna + destinations; cna++) {
            settings.append("  - {to: ").append(Values.formatCna(cna)).append(", via: b}\n");
        }
        return settings.toString();
    }

    String describe() {
        return type.label()
                + " ports"
                + (mtu.isPresent() ? ", MTU " + mtu.getAsInt() : "")
                + (usesOffloads ? "" : ", no GSO or GRO");
    }

    private String port(String name, End end) {
        return "  - {name: %s, type: %s, listen: '%s', peer: '%s'%s}\n"
                .formatted(
                        name,
                        type.label(),
                        Objects.requireNonNull(end.peer),
                        end.address,
                        mtu.isPresent() ? ", mtu: " + mtu.getAsInt() : "");
    }
}
