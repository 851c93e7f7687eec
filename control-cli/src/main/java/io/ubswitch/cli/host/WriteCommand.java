package io.ubswitch.cli.host;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ubswitch write}. */
@Command(
        name = "write",
        description = "Writes text or standard input to a host's segment.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = ClientCommand.EXAMPLES,
        footer = {
            "  ubswitch write 0x202 hello --offset 4K",
            "  tar c notes | ubswitch write 0x202"
        })
public final class WriteCommand extends UploadCommand {
    @Parameters(
            index = "0",
            paramLabel = "HOST",
            converter = Arguments.Cna.class,
            description = HOST_HELP)
    private int host;

    @Parameters(
            index = "1..*",
            paramLabel = "TEXT",
            description = "The data, as UTF-8 with no line feed. With none, or -, standard input.")
    private List<String> words = new ArrayList<>();

    /** Made by the command line parser. */
    public WriteCommand() {}

    @Override
    void run() throws IOException, InterruptedException {
        upload(textOrInput(words), host, false);
    }
}
