package io.ubswitch.cli.decode;

import io.ubswitch.config.FileErrors;
import io.ubswitch.wire.Header;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch decode}. */
@Command(
        name = "decode",
        description = {
            "Shows the fields of frames or headers given in hex. Needs no daemon.",
            "Each line, and each HEX argument, is one frame. Bytes may be set apart by spaces or"
                    + " colons, and # starts a comment."
        },
        footer = {
            "%nExamples:",
            "  ubswitch decode frames.hex",
            "  ubswitch decode --header lph --json '00 67 80 2d'"
        })
public final class DecodeCommand implements Callable<Integer> {
    // From stat(2).
    private static final int FILE_TYPE_MASK = 0xF000;
    private static final int FILE_TYPE_PIPE = 0x1000;
    private static final int FILE_TYPE_SOCKET = 0xC000;

    @Spec private CommandSpec spec;

    @Option(
            names = "--header",
            paramLabel = "KIND",
            description =
                    "Each line is one header of this kind, such as lph, nth24, rtph or btah. An"
                            + " unknown kind lists them all.")
    private @Nullable String kind;

    @Option(
            names = "--flits",
            description =
                    "Each line is the flits of whole packets and control blocks, with their BCRCs.")
    private boolean fromFlits;

    @Option(names = "--to-flits", description = "Print each frame's flits, not its fields.")
    private boolean toFlits;

    @Option(names = "--json", description = "Print one JSON object per line.")
    private boolean json;

    @Parameters(
            paramLabel = "FILE|HEX",
            description = "A file of hex lines, or hex itself. With none, or -, standard input.")
    private List<String> inputs = new ArrayList<>();

    /** Made by the command line parser. */
    public DecodeCommand() {}

    @Override
    public Integer call() {
        // System.out would hide a failed write, and an endless input would then never end.
        var out = new Output(new FileOutputStream(FileDescriptor.out));
        PrintWriter err = spec.commandLine().getErr();
        Header header = kind == null ? null : header(kind);
        var decoding =
                new Decoding(header, mode(), json ? new JsonReport(out) : new TextReport(out, err));
        try {
            decoding.decodeAll(inputs, System.in);
        } catch (UncheckedIOException failedWrite) {
            if (!isOutputAPipe()) {
                String reason = FileErrors.reason(Objects.requireNonNull(failedWrite.getCause()));
                err.println("ubswitch decode: cannot write the output: " + reason);
                return ExitCode.SOFTWARE;
            }
        }
        return decoding.hadErrors() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private Decoding.Mode mode() {
        if ((fromFlits && toFlits) || ((fromFlits || toFlits) && kind != null)) {
            throw new ParameterException(
                    spec.commandLine(), "use only one of --header, --flits and --to-flits");
        }
        if (fromFlits) {
            return Decoding.Mode.FROM_FLITS;
        }
        return toFlits ? Decoding.Mode.TO_FLITS : Decoding.Mode.FRAMES;
    }

    private Header header(String wanted) {
        Optional<Header> header = Header.ofKind(wanted);
        if (header.isPresent()) {
            return header.get();
        }
        List<String> kinds = new ArrayList<>();
        for (Header each : Header.values()) {
            kinds.add(each.kind());
        }
        throw new ParameterException(
                spec.commandLine(),
                "unknown header kind '" + wanted + "'; the kinds are " + String.join(", ", kinds));
    }

    /** A pipe refuses a write only once its reader has left, as {@code head} does by design. */
    private static boolean isOutputAPipe() {
        try {
            int type =
                    (int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE_MASK;
            return type == FILE_TYPE_PIPE || type == FILE_TYPE_SOCKET;
        } catch (IOException _) {
            return false;
        }
    }
}
