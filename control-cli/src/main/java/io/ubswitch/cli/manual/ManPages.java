package io.ubswitch.cli.manual;

import io.ubswitch.cli.Main;
import io.ubswitch.cli.command.Subcommands;
import io.ubswitch.daemon.status.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the man pages, when packages are built. */
public final class ManPages {
    private ManPages() {}

    /**
     * Takes a directory, then the main classes of programs that this module cannot see. Each must
     * have a static {@code commandLine()}.
     */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        if (args.length == 0) {
            throw new IllegalArgumentException("usage: ManPages DIRECTORY [MAIN_CLASS...]");
        }
        List<CommandLine> others = new ArrayList<>();
        for (String name : List.of(args).subList(1, args.length)) {
            others.add((CommandLine) Class.forName(name).getMethod("commandLine").invoke(null));
        }
        write(Path.of(args[0]), others);
    }

    static void write(Path directory, List<CommandLine> otherPrograms) throws IOException {
        var edition = new Roff.Edition(Version.number(), today().toString());
        CommandSpec ubswitch = Main.commandLine().getCommandSpec();
        Roff index = CommandPage.index(ubswitch, edition);
        index.heading("Exit status");
        index.paragraph("0 done, 1 refused or failed, 2 bad usage, 3 no daemon.");

        List<Roff> main = new ArrayList<>(List.of(index));
        main.add(CommandPage.whole(daemon(), 8, edition));
        main.add(ConfigPage.of(edition));
        otherPrograms.forEach(
                program -> main.add(CommandPage.whole(program.getCommandSpec(), 1, edition)));
        for (Roff page : main) {
            save(directory, page, main);
        }
        for (CommandSpec command : Subcommands.listed(ubswitch)) {
            save(directory, CommandPage.whole(command, 1, edition), List.of(index));
        }
    }

    /** From the annotations alone, since making the daemon's own object takes over the signals. */
    private static CommandSpec daemon() {
        return CommandSpec.forAnnotatedObject(io.ubswitch.daemon.Main.class);
    }

    /** Builds that must be reproducible fix the date. */
    private static LocalDate today() {
        String fixed = System.getenv().getOrDefault("SOURCE_DATE_EPOCH", "");
        Instant now =
                fixed.isEmpty() ? Instant.now() : Instant.ofEpochSecond(Long.parseLong(fixed));
        return LocalDate.ofInstant(now, ZoneOffset.UTC);
    }

    private static void save(Path directory, Roff page, List<Roff> related) throws IOException {
        page.heading("See also");
        page.paragraph(
                related.stream()
                        .map(Roff::reference)
                        .filter(reference -> !reference.equals(page.reference()))
                        .collect(Collectors.joining(", ")));
        Path file = directory.resolve(page.fileName());
        Files.createDirectories(file.resolveSibling(""));
        Files.writeString(file, page.toString());
    }
}
