package io.ubswitch.fabric.picture;

import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import java.util.Locale;

/** Writes a topology for Graphviz, with the port numbers at the ends of each link. */
public final class Dot {
    private Dot() {}

    public static String of(Topology topology) {
        var text = new StringBuilder("graph fabric {\n  edge [fontsize=9];\n");
        for (int node = 0; node < topology.nodeCount(); node++) {
            text.append(
                    String.format(
                            Locale.ROOT,
                            "  n%d [label=\"%s\", shape=%s];\n",
                            node,
                            escape(topology.name(node)),
                            topology.isHost(node) ? "ellipse" : "box"));
        }
        for (Link link : topology.links()) {
            text.append(
                    String.format(
                            Locale.ROOT,
                            "  n%d -- n%d [taillabel=%d, headlabel=%d];\n",
                            link.peer(),
                            link.node(),
                            link.peerPort(),
                            link.port()));
        }
        return text.append("}\n").toString();
    }

    private static String escape(String name) {
        return name.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("&", "&amp;")
                .replaceAll("\\p{Cc}", "?");
    }
}
