package io.ubswitch.cli.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.cli.output.OutputFile;
import io.ubswitch.cli.output.Printer;
import io.ubswitch.cli.output.Text;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ubswitch read}. */
@Command(
        name = "read",
        description =
                "Reads a host's segment to standard output or a file. A terminal gets a hex dump.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = ClientCommand.EXAMPLES,
        footer = {
            "  ubswitch read 0x202 --offset 4K --length 64",
            "  ubswitch read 0x202 --output disk.img",
            "  ubswitch read 0x202 | sha256sum"
        })
public final class ReadCommand extends ClientCommand {
    private static final long TERMINAL_BYTES = 256;
    private static final long MAX_JSON_BYTES = 1 << 20;

    /** Taken for files, these would get the summary after the data. */
    private static final Set<String> STANDARD_OUTPUT =
            Set.of("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1");

    /** The reader of standard output has left, as {@code head} does by design. */
    private static final class ReaderLeftException extends IOException {
        private static final long serialVersionUID = 1;
    }

    @Parameters(paramLabel = "HOST", converter = Arguments.Cna.class, description = HOST_HELP)
    private int host;

    @Option(
            names = "--offset",
            paramLabel = "BYTES",
            converter = Arguments.Size.class,
            description = "Where in the segment to start. Default: 0.")
    private long offset;

    @Option(
            names = {"-n", "--length"},
            paramLabel = "BYTES",
            converter = Arguments.Size.class,
            description = "How much to read. Default: all the rest, or 256 on a terminal.")
    private @Nullable Long length;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Puts the bytes in this file, which is replaced only once all have come.")
    private @Nullable Path output;

    @Option(names = "--hex", description = "Prints a hex dump.")
    private boolean isHex;

    @Mixin private SegmentName name;

    /** Made by the command line parser. */
    public ReadCommand() {}

    @Override
    void run() throws IOException, InterruptedException {
        Path file = output == null || STANDARD_OUTPUT.contains(output.toString()) ? null : output;
        if (isHex && (file != null || printer.isJson())) {
            throw attachment.usageError("--hex goes with neither --output nor --json");
        }
        boolean isForTerminal = file == null && Terminal.isOutput();
        try (Client client = connect(host)) {
            Transfer transfer = client.segment(name.get());
            long room = transfer.roomFrom(offset);
            long bytes =
                    length != null ? length : isForTerminal ? Math.min(room, TERMINAL_BYTES) : room;
            if (bytes > room) {
                throw transfer.tooSmall(
                        "a length of %d at offset %d goes past the end of"
                                .formatted(bytes, offset));
            }
            Map<String, Object> json =
                    Json.object("host", client.host(), "offset", offset, "bytes", bytes);
            if (file != null) {
                save(transfer, bytes, file);
                printer.print(
                        json,
                        () ->
                                "read %s from %s at offset %d into %s\n"
                                        .formatted(
                                                Text.exactSize(bytes),
                                                client.host(),
                                                offset,
                                                file));
            } else if (printer.isJson()) {
                json.putAll(Text.toJson(gather(transfer, bytes)));
                printer.print(json, String::new);
            } else {
                print(transfer, bytes, isForTerminal);
            }
        }
    }

    private void save(Transfer transfer, long bytes, Path file)
            throws IOException, InterruptedException {
        try (var target = new OutputFile(file);
                Progress progress = progress("reading", bytes)) {
            transfer.read(offset, bytes, (_, chunk) -> target.append(chunk), progress);
            target.finish();
        }
    }

    private byte[] gather(Transfer transfer, long bytes) throws IOException, InterruptedException {
        if (bytes > MAX_JSON_BYTES) {
            throw new CommandException(
                    Syndrome.DATA_TOO_LONG,
                    "JSON holds at most %s of data, not %s; give --length or --output"
                            .formatted(Text.size(MAX_JSON_BYTES), Text.exactSize(bytes)));
        }
        byte[] data = new byte[(int) bytes];
        transfer.read(
                offset,
                bytes,
                (position, chunk) -> MemorySegment.ofArray(data).asSlice(position).copyFrom(chunk),
                progress("reading", bytes, false));
        return data;
    }

    private void print(Transfer transfer, long bytes, boolean isForTerminal)
            throws IOException, InterruptedException {
        Transfer.ChunkUser show =
                (position, chunk) -> {
                    byte[] data = chunk.toArray(JAVA_BYTE);
                    System.out.writeBytes(
                            isHex || isForTerminal
                                    ? Text.dump(offset + position, data).getBytes(UTF_8)
                                    : data);
                    if (System.out.checkError()) {
                        throw Printer.isOutputAPipe()
                                ? new ReaderLeftException()
                                : Printer.outputFailed();
                    }
                };
        // A pipe's reader may print to the same terminal.
        try (Progress progress =
                progress("reading", bytes, !isForTerminal && !Printer.isOutputAPipe())) {
            transfer.read(offset, bytes, show, progress);
        } catch (ReaderLeftException _) {
            // It has all that it wanted.
        }
    }
}
