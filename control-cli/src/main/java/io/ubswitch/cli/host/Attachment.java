package io.ubswitch.cli.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ubswitch.cli.command.AddressConverter;
import io.ubswitch.cli.command.Seconds;
import io.ubswitch.config.FileErrors;
import io.ubswitch.config.HostPort;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.Host;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags that put a command's own endpoint on the fabric. */
final class Attachment {
    private static final int MAX_TOKEN_FILE_BYTES = 256;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--cna",
            paramLabel = "CNA",
            defaultValue = "${env:UBSWITCH_CNA}",
            converter = Arguments.Cna.class,
            description =
                    "This side's address on the fabric. Default: $$UBSWITCH_CNA, or else the one"
                            + " that a fabric manager gives.")
    private int cna;

    @Option(
            names = "--node-name",
            paramLabel = "NAME",
            defaultValue = "${env:UBSWITCH_NODE_NAME}",
            description =
                    "What a fabric manager knows this side by. Default: $$UBSWITCH_NODE_NAME, or"
                            + " else the machine's name and --listen.")
    private @Nullable String nodeName;

    @Option(
            names = "--guid",
            paramLabel = "GUID",
            description =
                    "32 hexadecimal digits, in place of the GUID that follows from that name.")
    private @Nullable String guid;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            required = true,
            defaultValue = "${env:UBSWITCH_LISTEN}",
            converter = AddressConverter.class,
            description =
                    "This side's UDP address: the 'peer' of its switch port. Default:"
                            + " $$UBSWITCH_LISTEN.")
    private @Nullable HostPort listen;

    @Option(
            names = "--via",
            paramLabel = "ADDRESS",
            required = true,
            defaultValue = "${env:UBSWITCH_VIA}",
            converter = AddressConverter.class,
            description =
                    "The link's other end: that port's 'listen', or the other side's --listen."
                            + " Default: $$UBSWITCH_VIA.")
    private @Nullable HostPort via;

    @Option(
            names = "--key-file",
            paramLabel = "FILE",
            description = "Encrypts the link with this key, which its other end must have too.")
    private @Nullable Path keyFile;

    @Option(
            names = "--token",
            paramLabel = "N",
            description = "The host's password: 32 bits, in decimal or after 0x. Default: 0.")
    private @Nullable String token;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Reads the token from a file, which keeps it out of 'ps'.")
    private @Nullable Path tokenFile;

    @Option(
            names = {"-W", "--timeout"},
            paramLabel = "SECONDS",
            converter = Seconds.class,
            description = "How long the other side may stay silent. Default: 10.")
    private Duration timeout = Duration.ofSeconds(10);

    /** The one that was given, or else 0. */
    int cna() {
        return cna;
    }

    Duration timeout() {
        return timeout;
    }

    /** The link's two ends, in words. */
    String link() {
        return "the link from " + listen + " to " + via;
    }

    /** Call it once: the file may be a pipe. */
    int readToken() throws CommandException {
        if (tokenFile == null) {
            return token == null
                    ? 0
                    : Arguments.token(token)
                            .orElseThrow(
                                    () -> usageError("--token must be " + Arguments.TOKEN_FORM));
        } else if (token != null) {
            throw usageError("give --token or --token-file, not both");
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(tokenFile)) {
            bytes = in.readNBytes(MAX_TOKEN_FILE_BYTES + 1);
        } catch (IOException e) {
            throw new CommandException(
                    Syndrome.INPUT_FAILED,
                    "cannot read the token file %s: %s".formatted(tokenFile, FileErrors.reason(e)),
                    e);
        }
        OptionalInt value = Arguments.token(new String(bytes, UTF_8));
        if (value.isEmpty() || bytes.length > MAX_TOKEN_FILE_BYTES) {
            throw new CommandException(
                    Syndrome.VALUE_INVALID,
                    "the token file %s must hold only %s"
                            .formatted(tokenFile, Arguments.TOKEN_FORM));
        }
        return value.getAsInt();
    }

    Context open() throws CommandException {
        return open(UnaryOperator.identity());
    }

    Context open(UnaryOperator<ContextBuilder> furtherSettings) throws CommandException {
        ContextBuilder builder =
                identified(Context.builder())
                        .listen(Host.resolve(requireNonNull(listen)))
                        .peer(Host.resolve(requireNonNull(via)))
                        .addressTimeout(timeout)
                        .peerTimeout(timeout)
                        .receiverTimeout(timeout);
        try {
            return furtherSettings
                    .apply(keyFile == null ? builder : builder.keyFile(keyFile))
                    .open();
        } catch (IOException e) {
            throw CommandException.of(e, Syndrome.ATTACH_FAILED);
        }
    }

    private ContextBuilder identified(ContextBuilder builder) {
        try {
            Optional.ofNullable(nodeName).ifPresent(builder::name);
            Optional.ofNullable(guid).ifPresent(builder::guid);
        } catch (IllegalArgumentException e) {
            throw usageError(String.valueOf(e.getMessage()));
        }
        return cna == 0 ? builder : builder.cna(cna);
    }

    ParameterException usageError(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
