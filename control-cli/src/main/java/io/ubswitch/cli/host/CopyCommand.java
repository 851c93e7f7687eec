package io.ubswitch.cli.host;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ubswitch copy}. */
@Command(
        name = "copy",
        description =
                "Copies a file to a host's segment, and verifies it by reading it back. One that"
                        + " does not fit is refused before a byte changes.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = ClientCommand.EXAMPLES,
        footer = {
            "  ubswitch copy model.bin 0x202",
            "  gzip -c log | ubswitch copy - 0x202 --offset 1G --json"
        })
public final class CopyCommand extends UploadCommand {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "The file, or - for standard input.")
    private Path file = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "HOST",
            converter = Arguments.Cna.class,
            description = HOST_HELP)
    private int host;

    /** Made by the command line parser. */
    public CopyCommand() {}

    @Override
    void run() throws IOException, InterruptedException {
        upload(
                file.toString().equals("-") ? Source.ofStandardInput() : Source.ofFile(file),
                host,
                true);
    }
}
