package io.ubswitch.cli.host;

import io.ubswitch.cli.output.Text;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ubswitch send}. */
@Command(
        name = "send",
        description =
                "Sends a message of up to 64 KiB to a host, and prints its echo with control"
                        + " characters escaped.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = ClientCommand.EXAMPLES,
        footer = {"  ubswitch send 0x202 hello", "  date | ubswitch send 0x202 --json"})
public final class SendCommand extends ClientCommand {
    @Parameters(
            index = "0",
            paramLabel = "HOST",
            converter = Arguments.Cna.class,
            description = HOST_HELP)
    private int host;

    @Parameters(
            index = "1..*",
            paramLabel = "TEXT",
            description = "The message. With none, or -, standard input.")
    private List<String> words = new ArrayList<>();

    /** Made by the command line parser. */
    public SendCommand() {}

    @Override
    void run() throws IOException, InterruptedException {
        byte[] message = readMessage();
        try (Client client = connect(host)) {
            byte[] echo = client.exchange(message);
            if (!Arrays.equals(echo, message)) {
                throw new CommandException(
                        Syndrome.VERIFICATION_FAILED,
                        "the echo from " + client.host() + " differs from the message");
            }
            Map<String, Object> json = Json.object("host", client.host(), "bytes", echo.length);
            json.putAll(Text.toJson(echo));
            printer.print(json, () -> Text.escape(echo) + "\n");
        }
    }

    private byte[] readMessage() throws IOException {
        try (Source source = textOrInput(words).open(Echo.MAX_BYTES)) {
            if (source.length() > Echo.MAX_BYTES) {
                throw new CommandException(
                        Syndrome.DATA_TOO_LONG,
                        "a message has at most "
                                + Echo.MAX_BYTES
                                + " bytes; use 'ubswitch copy' for more");
            }
            byte[] message = new byte[(int) source.length()];
            source.read(0, MemorySegment.ofArray(message));
            return message;
        }
    }
}
