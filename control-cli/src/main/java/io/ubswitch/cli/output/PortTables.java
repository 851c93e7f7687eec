package io.ubswitch.cli.output;

import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Syndrome;
import java.util.List;
import java.util.Map;

/** The ports' counters, laid out for people. */
public final class PortTables {
    private PortTables() {}

    /** A row for each port, then a row for each reason for which anything was lost. */
    public static String counters(List<PortStatus> ports) {
        Table counters =
                new Table(
                        "PORT",
                        "STATE",
                        "RX FRAMES",
                        "RX BYTES",
                        "TX FRAMES",
                        "TX BYTES",
                        "DROPPED",
                        "MARKED",
                        "RESENT",
                        "QUEUED");
        Table losses = new Table("PORT", "LOST", "REASON", "COUNT", "SYNDROME");
        for (PortStatus port : ports) {
            counters.row(
                    port.name(),
                    port.state(),
                    port.rxFrames(),
                    port.rxBytes(),
                    port.txFrames(),
                    port.txBytes(),
                    port.droppedFrames(),
                    port.markedFrames(),
                    port.retransmits(),
                    port.queuedBytes());
            addLosses(losses, port, "frames", port.drops());
            addLosses(losses, port, "datagrams", port.refusedDatagrams());
            addLosses(
                    losses, port, "datagrams", Map.of(Syndromes.SOCKET_DROPS, port.socketDrops()));
        }
        return losses.isEmpty()
                ? counters.toString()
                : counters
                        + "\n"
                        + losses
                        + "'ubswitch explain SYNDROME' gives the cause and the remedy.\n";
    }

    private static void addLosses(
            Table table, PortStatus port, String what, Map<String, Long> counts) {
        counts.forEach(
                (reason, count) -> {
                    if (count != 0) {
                        Syndrome entry = Syndromes.byReason().get(reason);
                        table.row(port.name(), what, reason, count, entry == null ? "-" : entry);
                    }
                });
    }
}
