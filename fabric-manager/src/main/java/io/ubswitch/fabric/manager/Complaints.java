package io.ubswitch.fabric.manager;

import io.ubswitch.fabric.discovery.Fabric;
import io.ubswitch.fabric.discovery.Fabric.Cable;
import io.ubswitch.fabric.discovery.Fabric.Condition;
import io.ubswitch.fabric.discovery.Node;
import io.ubswitch.fabric.routing.FabricCheck;
import io.ubswitch.fabric.routing.Tables;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.management.message.ScanPacket;
import java.util.List;
import java.util.function.Consumer;

/** What a manager finds wrong with a fabric, in words that say what to do. */
final class Complaints {
    private Complaints() {}

    static void about(Fabric fabric, Diary diary) {
        for (Cable cable : fabric.cables()) {
            String place =
                    "the node %s on port %d of %s "
                            .formatted(cable.peer().guid(), cable.port(), cable.node().name());
            switch (cable.peer().trouble()) {
                case NOT_ADMITTED ->
                        diary.problem(
                                place + "is not admitted; list its name or GUID under 'nodes'");
                case SILENT ->
                        diary.problem(
                                place
                                        + "does not answer; check that it runs, and trusts that"
                                        + " link");
                case REFUSING ->
                        diary.problem(
                                place + "refuses the manager; check that it is of this version");
                case TOO_FAR ->
                        diary.problem(
                                place
                                        + "is more than "
                                        + ScanPacket.MAX_HOPS
                                        + " hops from the manager");
                case NONE -> {
                    if (cable.condition() == Condition.UNCONFIRMED) {
                        diary.problem(
                                place
                                        + "has the GUID of "
                                        + cable.peer().name()
                                        + ", which is elsewhere; give each node a name of its own");
                    }
                }
            }
        }
    }

    static void aboutRefusal(Node node, Diary diary) {
        diary.problem(
                node.name()
                        + " refuses its addresses or routes, so the fabric is not fully routed;"
                        + " check that it is of this version, or disable its links");
    }

    /** Lanes keep the routes free of deadlock, so links that have too few put that at risk. */
    static void aboutLanes(List<Node> nodes, Tables tables, Consumer<Effect> effects) {
        int lanes =
                nodes.stream()
                        .filter(Node::isSwitch)
                        .mapToInt(node -> node.description().lanes())
                        .min()
                        .orElse(LinkSettings.MAX_LANES);
        int needed = lanes < LinkSettings.MAX_LANES ? FabricCheck.of(tables).laneSteps() + 1 : 0;
        if (needed > lanes) {
            effects.accept(
                    new Effect.Log(
                            true,
                            "the routes need %d lanes to be free of deadlock, but a link has only %d; raise its 'lanes', or choose the engine up-down"
                                    .formatted(needed, lanes)));
        }
    }
}
