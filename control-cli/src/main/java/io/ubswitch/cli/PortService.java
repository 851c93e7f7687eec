package io.ubswitch.cli;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.config.AdminState;
import io.ubswitch.config.Values;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that take a port out of service and bring it back. */
final class PortService {
    private PortService() {}

    @Command(
            name = "drain",
            description =
                    "Moves traffic to other ports, and waits until what is queued is delivered. The"
                        + " link stays up, and still serves destinations that have no other port.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port drain b --timeout 5s")
    static final class Drain extends EditCommand {
        private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

        @Mixin private NamedPort port;

        @Option(
                names = "--timeout",
                paramLabel = "TIME",
                converter = Seconds.class,
                description = "How long to wait for the queues. Default: 30s.")
        private Duration timeout = Duration.ofSeconds(30);

        @Override
        Edit edit() {
            return port.set(Map.of("admin", AdminState.DRAINED.label()));
        }

        @Override
        void awaitEffect(ControlClient daemon) throws IOException {
            long deadlineNs = System.nanoTime() + timeout.toNanos();
            while (isDraining(daemon)) {
                if (System.nanoTime() - deadlineNs >= 0) {
                    throw new CommandException(
                            Syndrome.DRAIN_TIMEOUT,
                            ("port %s is still draining after %s, and goes on doing so; it carries"
                                 + " on where it is the only way to a destination, so give those"
                                 + " routes another port, use 'port disable', or wait longer with"
                                 + " --timeout")
                                    .formatted(Values.quote(port.name()), Values.format(timeout)));
                }
                LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            }
        }

        private boolean isDraining(ControlClient daemon) throws IOException {
            for (JsonObject status : PortViews.statuses(daemon)) {
                if (status.text("name").equals(port.name())) {
                    return status.text("drain").equals("draining");
                }
            }
            return false;
        }
    }

    @Command(
            name = "disable",
            description =
                    "Drains a port for up to 5 s, and then closes its link. It keeps its keys and"
                            + " routes. To wait longer, run 'port drain' first.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port disable b")
    static final class Disable extends EditCommand {
        @Mixin private NamedPort port;

        @Override
        Edit edit() {
            return port.set(Map.of("admin", AdminState.DISABLED.label()));
        }
    }

    @Command(
            name = "enable",
            description = "Puts a drained or disabled port back into service.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch port enable b")
    static final class Enable extends EditCommand {
        @Mixin private NamedPort port;

        @Override
        Edit edit() {
            return port.set(Map.of("admin", AdminState.UP.label()));
        }
    }
}
