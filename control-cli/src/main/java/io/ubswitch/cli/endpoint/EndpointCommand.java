package io.ubswitch.cli.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.cli.command.AddressConverter;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.cli.command.StopSignal;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.config.HostPort;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.endpoint.inspect.InspectionServer;
import io.ubswitch.endpoint.inspect.SocketDirectory;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code ubswitch endpoint}. */
@Command(
        name = "endpoint",
        description = "Looks inside the endpoints on this host that allow it.",
        subcommands = {
            EndpointCommand.ListAll.class,
            EndpointCommand.Show.class,
            EndpointCommand.Export.class
        },
        footerHeading = Examples.HEADING,
        footer = {"  UBSWITCH_INSPECT=1 java -jar my-program.jar &", "  ubswitch endpoint show"})
public final class EndpointCommand {
    private static final String HOW_TO_ALLOW =
            "start the program with " + SocketDirectory.VARIABLE + "=1, or give its --inspect-dir";

    /** Made by the command line parser. */
    public EndpointCommand() {}

    /** Where to look, and for how long. */
    static final class Place {
        @Option(
                names = "--inspect-dir",
                paramLabel = "DIR",
                description =
                        "Where the endpoints' sockets are. Default: the path in $$UBSWITCH_INSPECT,"
                                + " or this user's own directory.")
        private @Nullable Path directory;

        @Option(
                names = {"-W", "--timeout"},
                paramLabel = "SECONDS",
                converter = Seconds.class,
                description = "How long an endpoint may take to answer. Default: 5.")
        private Duration patience = Duration.ofSeconds(5);

        EndpointClient client() {
            return new EndpointClient(
                    directory != null ? directory : SocketDirectory.find(), patience);
        }
    }

    /** A CNA in any spelling, or a name such as 0x000202-2. */
    static final class Name implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            int dash = text.indexOf('-', 1);
            try {
                return Values.formatCna(Values.cna(dash < 0 ? text : text.substring(0, dash)))
                        + (dash < 0 ? "" : text.substring(dash));
            } catch (InvalidValueException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    @Command(
            name = "list",
            description = "Lists the running endpoints.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch endpoint list --json")
    static final class ListAll implements Callable<Integer> {
        @Mixin private Place place;
        @Mixin private Printer printer;

        @Override
        public Integer call() throws IOException {
            EndpointClient client = place.client();
            List<Answer> answers = client.summaries();
            printer.print(
                    answers.stream().map(Answer::toJson).toList(),
                    () ->
                            answers.isEmpty()
                                    ? "No endpoint runs in %s; %s.\n"
                                            .formatted(client.directory(), HOW_TO_ALLOW)
                                    : EndpointTables.list(answers));
            return ExitCode.OK;
        }
    }

    @Command(
            name = "show",
            description =
                    "Shows an endpoint's ports, Jetties, queues, segments, channels and recent"
                            + " syndromes.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch endpoint show 0x202")
    static final class Show implements Callable<Integer> {
        @Spec private CommandSpec command;

        @Parameters(
                arity = "0..1",
                paramLabel = "ENDPOINT",
                converter = Name.class,
                description = "Its CNA, or its name in the list. Default: the only one that runs.")
        private @Nullable String name;

        @Mixin private Place place;
        @Mixin private Printer printer;

        @Override
        public Integer call() throws IOException {
            Answer answer = ask(place.client());
            if (answer.hasFailed()) {
                throw new CommandException(
                        Syndrome.ENDPOINT_SILENT,
                        "cannot inspect the endpoint " + answer.name() + ": " + answer.failure());
            }
            printer.print(answer.toJson(), () -> EndpointTables.show(answer));
            return ExitCode.OK;
        }

        private Answer ask(EndpointClient client) throws IOException {
            List<String> names = client.names();
            if (name != null) {
                names = names.contains(name) ? List.of(name) : List.of();
            }
            List<Answer> answers = client.ask(names, InspectionServer.DETAILS);
            if (answers.isEmpty()) {
                throw new CommandException(
                        Syndrome.ENDPOINT_NOT_FOUND,
                        "no endpoint %sruns in %s; see 'ubswitch endpoint list', %s"
                                .formatted(
                                        name == null ? "" : name + " ",
                                        client.directory(),
                                        HOW_TO_ALLOW));
            } else if (answers.size() > 1) {
                throw new ParameterException(
                        command.commandLine(),
                        "several endpoints run; name one of "
                                + answers.stream()
                                        .map(Answer::name)
                                        .collect(Collectors.joining(", ")));
            }
            return answers.getFirst();
        }
    }

    @Command(
            name = "export",
            description =
                    "Serves the metrics of all the endpoints to Prometheus, until Ctrl-C or"
                            + " SIGTERM. Endpoints may come and go meanwhile.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch endpoint export --listen 127.0.0.1:9480")
    static final class Export implements Callable<Integer> {
        @Option(
                names = "--listen",
                paramLabel = "ADDRESS",
                required = true,
                converter = AddressConverter.class,
                description = "Where to serve /metrics. A bare port means loopback.")
        private @Nullable HostPort listen;

        @Mixin private Place place;
        @Mixin private Printer printer;

        @Override
        public Integer call() throws IOException {
            EndpointClient client = place.client();
            client.names(); // Refuses a directory that no scrape could read.
            String url = "http://" + listen + "/metrics";
            try (var stop = new StopSignal()) {
                try (var _ = EndpointMetrics.serve(requireNonNull(listen), client::summaries)) {
                    stop.arm();
                    printer.print(
                            Json.object("url", url, "directory", client.directory().toString()),
                            () ->
                                    "Serving the endpoints of %s at %s\n"
                                            .formatted(client.directory(), url));
                    new CountDownLatch(1).await();
                } catch (InterruptedException _) {
                    stop.succeed();
                }
            }
            return ExitCode.OK;
        }
    }
}
