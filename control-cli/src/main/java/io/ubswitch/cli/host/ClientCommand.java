package io.ubswitch.cli.host;

import io.ubswitch.cli.output.Printer;
import io.ubswitch.daemon.control.CommandException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that joins the fabric, talks to one host, and leaves. */
abstract class ClientCommand implements Callable<Integer> {
    static final String HOST_HELP = "The CNA of the host.";
    static final String EXAMPLES =
            "%nExamples:%n  export UBSWITCH_CNA=0x201 UBSWITCH_LISTEN=9001 UBSWITCH_VIA=9000%n";

    @Spec CommandSpec command;
    @Mixin Attachment attachment;
    @Mixin Printer printer;

    abstract void run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        run();
        return ExitCode.OK;
    }

    Client connect(int hostCna) throws CommandException {
        if (hostCna == attachment.cna()) {
            throw attachment.usageError(
                    "--cna is this command's own address, and must differ from the host's");
        }
        return new Client(attachment, hostCna);
    }

    Progress progress(String activity, long bytes) {
        return progress(activity, bytes, true);
    }

    Progress progress(String activity, long bytes, boolean isWanted) {
        boolean isShown = isWanted && !printer.isJson() && Terminal.isError();
        return new Progress(
                isShown ? command.commandLine().getErr() : null, activity, bytes, System::nanoTime);
    }

    /** The words with blanks between them; or standard input, if there are none or just a dash. */
    Source.Opener textOrInput(List<String> words) {
        if (words.isEmpty() || words.equals(List.of("-"))) {
            return Source.ofStandardInput();
        }
        String text = String.join(" ", words);
        // The JVM has put this in place of each byte that the locale could not read.
        if (text.indexOf('\uFFFD') >= 0) {
            throw attachment.usageError(
                    "the text is not valid in this locale; set LANG=C.UTF-8, or give it on standard"
                            + " input");
        }
        return Source.ofText(text);
    }
}
