package io.ubswitch.cli.lab;

import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Quantity;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.plan.LinkEvent;
import io.ubswitch.lab.up.LabHome;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch lab link}. */
@Command(
        name = "link",
        description = "Cuts, slows and restores the links of a lab that is up.",
        footerHeading = Examples.HEADING,
        footer = "  ubswitch lab link cut leaf0 spine1",
        subcommands = {LinkCommand.Cut.class, LinkCommand.Slow.class, LinkCommand.Restore.class})
final class LinkCommand {
    private LinkCommand() {}

    /** The links that a command is about. */
    static final class Between {
        @Parameters(index = "0", paramLabel = "NODE", description = "One end.")
        private String one = "";

        @Parameters(index = "1", paramLabel = "NODE", description = "The other end.")
        private String other = "";

        @Option(names = "--name", paramLabel = "NAME", description = "The lab, if several are up.")
        private @Nullable String name;

        @Mixin private final Printer printer = new Printer();

        int change(LinkEvent.Kind kind, long bitsPerSecond) throws IOException {
            LabHome home = LabHome.forThisUser();
            List<JsonObject> links =
                    home.changeLink(home.choose(name), one, other, kind, bitsPerSecond);
            printer.print(links.stream().map(JsonObject::members).toList(), () -> "");
            return ExitCode.OK;
        }
    }

    @Command(
            name = "cut",
            description = "Has every link between two nodes lose all, without warning.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch lab link cut leaf0 spine1")
    static final class Cut implements Callable<Integer> {
        @Mixin private final Between between = new Between();

        @Override
        public Integer call() throws IOException {
            return between.change(LinkEvent.Kind.CUT, 0);
        }
    }

    @Command(
            name = "slow",
            description = "Limits the rate of every link between two nodes.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch lab link slow leaf0 spine1 10mbit")
    static final class Slow implements Callable<Integer> {
        private static final long LEAST_RATE = 1_000;
        private static final long MOST_RATE = 10_000_000_000_000L;

        @Spec private CommandSpec command;
        @Mixin private final Between between = new Between();

        @Parameters(index = "2", paramLabel = "RATE", description = "Such as 10mbit.")
        private String rate = "";

        @Override
        public Integer call() throws IOException {
            try {
                return between.change(
                        LinkEvent.Kind.SLOW, Quantity.RATE.parse(rate, LEAST_RATE, MOST_RATE));
            } catch (InvalidValueException e) {
                throw new ParameterException(command.commandLine(), "RATE: " + e.getMessage(), e);
            }
        }
    }

    @Command(
            name = "restore",
            description = "Undoes both a cut and a slowing.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch lab link restore leaf0 spine1")
    static final class Restore implements Callable<Integer> {
        @Mixin private final Between between = new Between();

        @Override
        public Integer call() throws IOException {
            return between.change(LinkEvent.Kind.RESTORE, 0);
        }
    }
}
