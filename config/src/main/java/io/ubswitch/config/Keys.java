package io.ubswitch.config;

import io.ubswitch.config.Key.Shape;
import java.util.List;

/** Describes each key that {@link ConfigReader} reads. Commands take their options from here. */
public final class Keys {
    public static final String DESTINATION =
            "A CNA (0x000202), a CNA prefix (0x000200/16), an IP prefix (10.1.0.0/16) or default.";

    public static final String ONLY_AT_START =
            "is read only at start; change the config file, and restart";

    public static final String FLAG = "true|false";

    /** What a switch reads only when it starts. */
    public static final List<Key> AT_START =
            List.of(
                    value(
                            "name",
                            "NAME",
                            "Up to 64 printable characters, with no comma. Required."),
                    value(
                            "guid",
                            "GUID",
                            "What a fabric manager knows the switch by: 32 hexadecimal digits."
                                    + " Default: one that follows from the name."),
                    path("run-dir", "DIR", "Holds the control socket."),
                    path("state-dir", "DIR", "Holds the journal."),
                    value(
                            "metrics",
                            "HOST:PORT",
                            "Where to serve metrics and health checks. Default: off."),
                    list(
                            "cpus",
                            "CPU,...",
                            "Pins one forwarding thread to each. Default: one thread, not"
                                    + " pinned."),
                    value(
                            "layout",
                            "shards|stages",
                            "Whether the threads split the ports, or half of them only look up"
                                    + " routes. Default: shards."));

    /** The switch's settings that can change while it runs. */
    public static final List<Key> SWITCH =
            List.of(
                    value(
                            "cna",
                            "CNA",
                            "The switch's own address, 0x000001 to 0xffffff. Default: a fabric"
                                    + " manager's, or none."),
                    value(
                            "queue-timeout",
                            "TIME",
                            "A VL queue unserved this long is emptied; 1ms to 1h, or off. Default:"
                                    + " 500ms."),
                    value(
                            "adaptive",
                            FLAG,
                            "Sends per-packet frames to the shortest queue, not to each port in"
                                    + " turn. Default: false."),
                    value(
                            "spin",
                            FLAG,
                            "Keeps forwarding threads from ever sleeping. Default: false."),
                    value(
                            "log-level",
                            "error|warn|info|debug",
                            "The least severe messages to log. Default: info."),
                    value(
                            "fabric-manager",
                            FLAG,
                            "Runs the manager of the whole fabric in this daemon. Pairs such as"
                                + " routing:up-down,sweep:5s do so too, and change those of its"
                                + " settings: routing, sweep, admit, ipv4-network, ipv6-network,"
                                + " and in a file, nodes. Default: false."));

    /** A port's keys but for its name, under their headings. */
    public static final List<Group> PORT_GROUPS =
            List.of(
                    new Group("Attachment", attachment()),
                    new Group("Link (udp and aeron ports)", link()),
                    new Group("Partitions and lanes", policy()),
                    new Group("Scheduling and marking", queues()));

    public static final List<Key> PORT =
            PORT_GROUPS.stream().flatMap(group -> group.keys().stream()).toList();

    public static final List<Key> FAULTS =
            List.of(
                    value(
                            "layer",
                            "frame|datagram",
                            "frame for the transport to repair, or datagram for the link to repair."
                                    + " Default: frame."),
                    value("loss", "PERCENT", "The share that is lost, as in 0.5%."),
                    value("duplicate", "PERCENT", "The share that is sent twice."),
                    value("reorder", "PERCENT", "The share that the next one overtakes."),
                    value("corrupt", "PERCENT", "The share that has one bit flipped."),
                    value("delay", "TIME", "Holds everything back, for up to 10s."),
                    value("seed", "N", "The same seed strikes the same ones. Default: 1."));

    public static final List<Key> ROUTE =
            List.of(
                    value("to", "TO", DESTINATION),
                    list("via", "PORT,...", "The ports that lead there."),
                    value("cost", "N", "0 to 65535. Default: 1."),
                    value(
                            "weight",
                            "N",
                            "Each of these ports' share of the traffic, 1 to 1000. Default: 1."));

    /** Keys that belong together. */
    public record Group(String heading, List<Key> keys) {}

    private Keys() {}

    private static List<Key> attachment() {
        return List.of(
                value(
                        "type",
                        "udp|raw|aeron|tun|uboe",
                        "How the port carries frames. Default: udp."),
                value(
                        "listen",
                        "HOST:PORT",
                        "The port's own address; for aeron, the channel to receive from."),
                value("peer", "HOST:PORT", "The other end; for aeron, the channel to send to."),
                value(
                        "mtu",
                        "BYTES",
                        "The largest IP packet to send. Default: that of the route or device."),
                value("stream", "N", "aeron: the stream, the same at both ends. Default: 1."),
                value(
                        "driver",
                        "embedded|external",
                        "aeron: who runs the media driver. Default: embedded."),
                path("aeron-dir", "DIR", "aeron: the driver's directory."),
                value(
                        "device",
                        "NAME",
                        "tun, uboe: the TUN device, which is made unless it exists."),
                list(
                        "addresses",
                        "PREFIX,...",
                        "tun, uboe: the device's addresses, as in 10.1.0.1/24."),
                value(
                        "admin",
                        "up|drained|disabled",
                        "Whether the port is in service. Default: up."),
                pairs(
                        "faults",
                        "KIND:VALUE,...",
                        "Misbehaviour on purpose, as in loss:1%,delay:2ms."));
    }

    private static List<Key> link() {
        return List.of(
                value("lanes", "N", "How many VLs the link offers. Default: 16."),
                value(
                        "credits",
                        "exclusive|shared",
                        "shared lets lanes borrow each other's credit. Default: exclusive."),
                value(
                        "link-timeout",
                        "TIME",
                        "The silence after which the link is down. Default: 3s."),
                value(
                        "failover",
                        "TIME",
                        "How long a busy link may go unanswered before routes avoid it, or off."
                                + " Default: 60ms."),
                path(
                        "key-file",
                        "FILE",
                        "Encrypts the link with the pre-shared key in this file."));
    }

    private static List<Key> policy() {
        return List.of(
                list(
                        "npi",
                        "NPI,...",
                        "The partitions allowed in and out: 7, or 7/low at low privilege. Default:"
                                + " no filter."),
                value("npi-in", "NPI", "Overwrites the NPI of each frame that comes in."),
                value("npi-out", "NPI", "Overwrites the NPI of each frame that goes out."),
                value(
                        "trusted",
                        FLAG,
                        "Whether management frames may come in. Default: true for a port with a"
                                + " link."),
                pairs("sl-to-vl", "SL:VL,...", "The VL for frames that come in, by SL."),
                pairs("dscp-to-vl", "DSCP:VL,...", "The VL for IP frames that come in, by DSCP."),
                pairs(
                        "vl-map",
                        "VL:VL,...",
                        "The VL for frames that go out, by the VL that they have."));
    }

    private static List<Key> queues() {
        return List.of(
                value("rate", "RATE", "Paces egress, as in 100mbit. Default: off."),
                value(
                        "queue-limit",
                        "SIZE",
                        "What each VL may hold of frames that came without credits. Default:"
                                + " 2MiB."),
                list("priority", "VL,...", "VLs that are served strictly first, in this order."),
                pairs("weights", "VL:N,...", "The other VLs' shares, 1 to 1000. Default: 1 each."),
                value(
                        "mark-from",
                        "SIZE",
                        "The backlog at which FECN and CAQM marking starts. Default: 1/64 of"
                                + " queue-limit."),
                value(
                        "mark-all",
                        "SIZE",
                        "The backlog at which every such frame is marked. Default: 1/8 of"
                                + " queue-limit."),
                value(
                        "mark-root-only",
                        FLAG,
                        "Leaves a VL unmarked while it only waits for credit. Default: false."));
    }

    private static Key value(String name, String label, String description) {
        return new Key(name, Shape.VALUE, label, description);
    }

    private static Key path(String name, String label, String description) {
        return new Key(name, Shape.PATH, label, description);
    }

    private static Key list(String name, String label, String description) {
        return new Key(name, Shape.LIST, label, description);
    }

    private static Key pairs(String name, String label, String description) {
        return new Key(name, Shape.PAIRS, label, description);
    }

    /** The key that was typed, or a message that says which are there. */
    public static Key find(String typed, List<Key> keys) {
        String name = Key.normalise(typed);
        for (Key key : keys) {
            if (key.name().equals(name)) {
                return key;
            }
        }
        throw new InvalidValueException(unknown(typed, keys.stream().map(Key::name).toList()));
    }

    /** The keys that only other types of port have. Empty if this is no type. */
    public static List<String> foreignTo(String type) {
        try {
            List<String> own = PortsReader.ownKeys(PortsReader.type(type.strip()));
            return PortsReader.KEYS_OF_SOME_TYPES.stream()
                    .filter(key -> !own.contains(key))
                    .toList();
        } catch (InvalidValueException _) {
            return List.of();
        }
    }

    static String unknown(String typed, List<String> known) {
        String fix =
                Spelling.closest(Key.normalise(typed), known)
                        .map(word -> "did you mean '" + word + "'?")
                        .orElse("the keys here are " + String.join(", ", known));
        return "unknown key " + Values.quote(typed) + "; " + fix;
    }
}
