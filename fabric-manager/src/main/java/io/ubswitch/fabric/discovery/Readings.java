package io.ubswitch.fabric.discovery;

import io.ubswitch.management.message.Bytes;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.Vendor;
import java.util.List;
import java.util.NavigableSet;
import java.util.function.Consumer;

/** Reads what is too large for one message from a node, page by page. */
public final class Readings {
    private static final int CNAS_PER_LOOKUP = 160;

    private Readings() {}

    /** The routes that a manager has installed. */
    public static void managedRoutes(Calls calls, Node node, Consumer<RoutePage> onPage) {
        managedRoutesFrom(0, calls, node, onPage);
    }

    /** The ways that frames for these CNAs would take now, static routes included. */
    public static void routesInForce(
            Calls calls, Node node, NavigableSet<Integer> cnas, Consumer<RoutePage> onPage) {
        if (cnas.isEmpty()) {
            return;
        }
        calls.ask(
                node,
                Vendor.LOOK_UP,
                Bytes.of(bytes -> cnas.stream().limit(CNAS_PER_LOOKUP).forEach(bytes::putInt)),
                reply -> {
                    RoutePage page = RoutePage.read(reply);
                    onPage.accept(page);
                    if (page.routes().containsKey(cnas.first())) {
                        int last = page.routes().lastKey();
                        routesInForce(calls, node, cnas.tailSet(last, false), onPage);
                    }
                });
    }

    public static void ports(Calls calls, Node node, Consumer<PortReport> onPort) {
        portsFrom(0, calls, node, onPort);
    }

    private static void managedRoutesFrom(
            int cna, Calls calls, Node node, Consumer<RoutePage> onPage) {
        calls.ask(
                node,
                Vendor.READ_ROUTES,
                Bytes.ofInt(cna),
                reply -> {
                    RoutePage page = RoutePage.read(reply);
                    if (page.routes().ceilingKey(cna) != null) {
                        onPage.accept(page);
                        managedRoutesFrom(page.routes().lastKey() + 1, calls, node, onPage);
                    }
                });
    }

    private static void portsFrom(int first, Calls calls, Node node, Consumer<PortReport> onPort) {
        calls.ask(
                node,
                Vendor.READ_PORTS,
                Bytes.ofInt(first),
                reply -> {
                    List<PortReport> page = PortReport.readPage(reply);
                    page.forEach(onPort);
                    if (!page.isEmpty() && page.getLast().number() >= first) {
                        portsFrom(page.getLast().number() + 1, calls, node, onPort);
                    }
                });
    }
}
