package io.ubswitch.daemon;

import io.ubswitch.config.Destination;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Npi;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.dataplane.ReplyLog;
import io.ubswitch.daemon.inspect.Inspection;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.policy.Partitions;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.Neighbour;
import io.ubswitch.management.Echo;
import io.ubswitch.management.Flow;
import io.ubswitch.management.Hop;
import io.ubswitch.management.Reply;
import io.ubswitch.management.SwitchAgent;
import io.ubswitch.management.SwitchNode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Udp;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** The requests behind ping and traceroute. Each returns at once; {@link #replies} has the rest. */
final class ProbeCommands {
    private static final int USUAL_DATA_BYTES = 56;
    private static final int MAX_WAIT_MS = 1000;
    private static final int MAX_VL = LinkSettings.MAX_LANES - 1;
    private static final int MAX_LBF = 255;
    private static final int MAX_RT = 3;
    private static final int MAX_DSCP = 63;
    private static final int MAX_UDP_PORT = 65_535;

    private final Supplier<SwitchConfig> settings;
    private final Dataplane dataplane;

    ProbeCommands(Supplier<SwitchConfig> settings, Dataplane dataplane) {
        this.settings = settings;
        this.dataplane = dataplane;
    }

    Map<String, Object> ping(JsonObject arguments) throws IOException {
        int to = value(arguments, "to", Values::cna);
        int vl = number(arguments, "vl", MAX_VL, 0);
        int lbf = number(arguments, "lbf", MAX_LBF, 0);
        int size = number(arguments, "size", Echo.MAX_DATA_BYTES, USUAL_DATA_BYTES);
        int from = ownCna("for a reply to come back to; set 'cna' in its config");
        long position = dataplane.replies().position();
        SwitchAgent.Ping ping =
                dataplane.withAgent((agent, nowNs) -> agent.ping(to, vl, lbf, size, nowNs));
        Map<String, Object> result =
                Json.object(
                        "id",
                        ping.id(),
                        "position",
                        position,
                        "from",
                        Values.formatCna(from),
                        "to",
                        Values.formatCna(to),
                        "size",
                        size);
        putUnlessEmpty(result, "dropped", ping.dropped());
        return result;
    }

    Map<String, Object> traceroute(JsonObject arguments) throws IOException {
        Destination to = value(arguments, "to", ProbeCommands::address);
        Destination from = source(arguments, to.kind());
        String in = ingress(arguments, from);
        Flow flow = flow(arguments, in, from, to);
        int ingress = dataplane.portNumber(in).orElse(SwitchNode.SELF);
        long position = dataplane.replies().position();
        long id = dataplane.withAgent((agent, nowNs) -> agent.trace(flow, ingress, nowNs));
        return Json.object(
                "id", id, "position", position, "from", written(from), "to", written(to));
    }

    /** The frame that a traceroute with these arguments would begin with. */
    Inspection.Probe probe(JsonObject arguments) throws IOException {
        Destination to = value(arguments, "to", ProbeCommands::address);
        boolean hasSource = arguments.has("from") || dataplane.cna().isPresent();
        Destination from =
                hasSource
                        ? source(arguments, to.kind())
                        : new Destination(to.kind(), 0, 0, to.prefixLength());
        String in = ingress(arguments, from);
        return new Inspection.Probe(in, flow(arguments, in, from, to).head());
    }

    Map<String, Object> replies(JsonObject arguments) throws IOException {
        long waitNs = TimeUnit.MILLISECONDS.toNanos(number(arguments, "wait_ms", MAX_WAIT_MS, 0));
        ReplyLog.Page page = dataplane.replies().read(arguments.number("position"), waitNs);
        return Json.object(
                "position",
                page.position(),
                "replies",
                page.replies().stream().map(ProbeCommands::toJson).toList());
    }

    private int ownCna(String advice) throws IOException {
        return dataplane
                .cna()
                .orElseThrow(
                        () ->
                                new CommandException(
                                        Syndrome.SWITCH_CNA_MISSING,
                                        "this switch has no CNA " + advice));
    }

    private Destination source(JsonObject arguments, Destination.Kind kind) throws IOException {
        if (!arguments.has("from")) {
            return kind == Destination.Kind.CNA
                    ? Destination.cna(
                            ownCna(
                                    "to be the flow's source; name one with --from, or set 'cna' in"
                                            + " its config"))
                    : new Destination(kind, 0, 0, kind.addressBits());
        }
        Destination from = value(arguments, "from", ProbeCommands::address);
        if (from.kind() != kind) {
            throw new InvalidValueException(
                    arguments.text("from"),
                    "is not of the destination's kind; use two CNAs, or two IP addresses of one"
                            + " version");
        }
        return from;
    }

    /** Empty for the switch itself. */
    private String ingress(JsonObject arguments, Destination source) throws CommandException {
        if (arguments.has("in")) {
            return existingPort(
                    arguments.text("in"), new LinkedHashSet<>(settings.get().portNames()));
        }
        String advertised = portOfEndpoint(source);
        if (!advertised.isEmpty() || !arguments.has("from")) {
            return advertised;
        }
        // Neither a named host's CNA nor any IP address is advertised, but a route leads to it.
        Flow back = flow(arguments, "", source, source);
        String routed = dataplane.withAgent((agent, _) -> agent.portOf(back));
        return back instanceof Flow.Ip && stampOf(routed).isPresent()
                ? routed
                : dataplane.withAgent((agent, _) -> agent.portToEndpoint(back));
    }

    /** The NPI that a tun or uboe port gives the host's packets. Other ports give none. */
    private Optional<Npi> stampOf(String portName) {
        return settings.get().ports().stream()
                .filter(port -> port.name().equals(portName) && port.type().hasDevice())
                .map(port -> port.policy().stamp())
                .findFirst();
    }

    /** An endpoint's frames come in by the port where it has advertised itself. */
    private String portOfEndpoint(Destination source) {
        String guid = Neighbour.ofEndpoint(cnaOf(source)).guid();
        return dataplane.ports().stream()
                .filter(_ -> source.kind() == Destination.Kind.CNA)
                .filter(
                        port ->
                                port.link()
                                        .filter(link -> link.neighbourGuid().equals(guid))
                                        .isPresent())
                .map(PortStatus::name)
                .findFirst()
                .orElse("");
    }

    private Flow flow(JsonObject arguments, String in, Destination from, Destination to) {
        return to.kind() == Destination.Kind.CNA
                ? cnaFlow(arguments, from, to)
                : ipFlow(arguments, from, to, stampOf(in).orElse(Npi.DEFAULT));
    }

    private static Flow cnaFlow(JsonObject arguments, Destination from, Destination to) {
        refuse(arguments, "IP packets", "sport", "dport", "npi", "dscp");
        int vl = number(arguments, "vl", MAX_VL, number(arguments, "sl", MAX_VL, 0));
        return new Flow.Cna(
                vl,
                number(arguments, "rt", MAX_RT, Lph.RT_SHORTEST),
                cnaOf(from),
                cnaOf(to),
                number(arguments, "lbf", MAX_LBF, 0),
                number(arguments, "sl", MAX_VL, vl));
    }

    private static Flow ipFlow(JsonObject arguments, Destination from, Destination to, Npi usual) {
        refuse(arguments, "CNA frames", "lbf", "sl");
        Npi npi = arguments.has("npi") ? value(arguments, "npi", Npi::parse) : usual;
        return new Flow.Ip(
                number(arguments, "vl", MAX_VL, 0),
                number(arguments, "rt", MAX_RT, Lph.RT_SHORTEST),
                to.kind() == Destination.Kind.IPV6,
                new Flow.Socket(
                        from.high(), from.low(), number(arguments, "sport", MAX_UDP_PORT, 0)),
                new Flow.Socket(
                        to.high(), to.low(), number(arguments, "dport", MAX_UDP_PORT, Udp.UB_PORT)),
                npi.id() | (npi.isLowPrivilege() ? Partitions.LOW_PRIVILEGE : 0),
                number(arguments, "dscp", MAX_DSCP, 0));
    }

    private static void refuse(JsonObject arguments, String owners, String... keys) {
        for (String key : keys) {
            if (arguments.has(key)) {
                throw new InvalidValueException(
                        "only " + owners + " have '" + key + "'; leave it out");
            }
        }
    }

    private static Destination address(String text) {
        Destination address = Destination.parse(text);
        if (address.kind() == Destination.Kind.DEFAULT
                || address.prefixLength() != address.kind().addressBits()) {
            throw new InvalidValueException(text, "is not one address; use a CNA or an IP address");
        }
        return address;
    }

    private static int cnaOf(Destination address) {
        return (int) (address.high() >>> (Long.SIZE - Destination.Kind.CNA.addressBits()));
    }

    private static String written(Destination address) {
        return address.toString().replaceFirst("/.*", "");
    }

    private static int number(JsonObject arguments, String key, int max, int usual) {
        return arguments.has(key)
                ? value(arguments, key, text -> Values.integer(text, 0, max))
                : usual;
    }

    private static <T> T value(JsonObject arguments, String key, Function<String, T> parser) {
        try {
            return parser.apply(arguments.text(key));
        } catch (InvalidValueException e) {
            throw new InvalidValueException(key + ": " + e.getMessage());
        }
    }

    private static Map<String, Object> toJson(Reply reply) {
        Map<String, Object> json = Json.object("id", reply.id());
        Hop hop = reply.hop();
        if (hop != null) {
            json.put("hop", hop.number());
            putUnlessEmpty(json, "name", hop.name());
            putUnlessEmpty(
                    json, "cna", hop.cna() == SwitchNode.NO_CNA ? "" : Values.formatCna(hop.cna()));
            putUnlessEmpty(json, "in", hop.in());
            putUnlessEmpty(json, "out", hop.out());
            json.put("vl", hop.vl());
            putUnlessEmpty(json, "end", hop.end());
        }
        json.put("time_ns", reply.roundTripNs());
        return json;
    }

    private static void putUnlessEmpty(Map<String, Object> json, String key, String text) {
        if (!text.isEmpty()) {
            json.put(key, text);
        }
    }

    private static String existingPort(String name, Set<String> names) throws CommandException {
        try {
            return Values.portName(name.strip(), names);
        } catch (InvalidValueException e) {
            throw CommandException.of(e, Syndrome.PORT_UNKNOWN);
        }
    }
}
