package io.ubswitch.cli;

import io.ubswitch.cli.command.DaemonFinder;
import io.ubswitch.cli.command.Examples;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ubswitch completion}. The scripts ask the command itself, so they never go stale. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands, options, keys and port names.",
        footerHeading = Examples.HEADING,
        footer = "  source <(ubswitch completion bash)",
        subcommands = {
            CompletionCommand.Bash.class,
            CompletionCommand.Zsh.class,
            CompletionCommand.Candidates.class
        })
final class CompletionCommand {
    private CompletionCommand() {}

    @Command(
            name = "bash",
            description = "Prints the script for bash.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch completion bash >> ~/.bash_completion")
    static final class Bash implements Runnable {
        private static final String SCRIPT =
                """
                # Completion of ubswitch for bash.
                _ubswitch() {
                    local words candidate
                    # COMP_WORDS is cut at '=' and ':' too, so the line is split again here.
                    read -ra words <<<"${COMP_LINE:0:COMP_POINT}_"
                    words[-1]=${words[-1]%_}
                    local kept=${words[-1]%"$2"}
                    COMPREPLY=()
                    while IFS= read -r candidate; do
                        printf -v candidate %q "${candidate#"$kept"}"
                        COMPREPLY+=("${candidate//\\\\,/,}")
                    done < <("${1/#\\~\\//$HOME/}" completion candidates -- "${words[@]:1}" 2>/dev/null)
                }
                complete -o default -F _ubswitch ubswitch
                """;

        @Spec private CommandSpec command;

        @Override
        public void run() {
            command.commandLine().getOut().print(SCRIPT);
        }
    }

    @Command(
            name = "zsh",
            description = "Prints the script for zsh.",
            footerHeading = Examples.HEADING,
            footer = "  ubswitch completion zsh > ~/.zfunc/_ubswitch")
    static final class Zsh implements Runnable {
        private static final String SCRIPT =
                """
                #compdef ubswitch
                _ubswitch() {
                    local -a candidates
                    candidates=(${(f)"$(${~words[1]} completion candidates -- \\
                        "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
                    compadd -a candidates || _files
                }
                if [[ $funcstack[1] == _ubswitch ]]; then
                    _ubswitch "$@"
                else
                    compdef _ubswitch ubswitch
                fi
                """;

        @Spec private CommandSpec command;

        @Override
        public void run() {
            command.commandLine().getOut().print(SCRIPT);
        }
    }

    @Command(name = "candidates", hidden = true)
    static final class Candidates implements Runnable {
        private static final Duration PATIENCE = Duration.ofSeconds(2);

        @Spec private CommandSpec command;

        @Parameters(arity = "1..*")
        private List<String> words = List.of();

        @Override
        public void run() {
            CommandSpec root =
                    Main.commandLine(words.subList(0, words.size() - 1)).getCommandSpec();
            Completer.complete(root, words, this::portNames)
                    .forEach(command.commandLine().getOut()::println);
        }

        /** A shell has nowhere to show a failure, so a daemon that cannot be asked has no ports. */
        private List<String> portNames() {
            try (ControlClient daemon =
                    ControlClient.connect(DaemonFinder.resolve(givenRunDir()), PATIENCE)) {
                return daemon.call(Request.PORT_LIST, Map.of()).objects("ports").stream()
                        .map(port -> port.text("name"))
                        .toList();
            } catch (IOException | InvalidPathException _) {
                return List.of();
            }
        }

        private @Nullable Path givenRunDir() {
            for (int i = 0; i < words.size() - 1; i++) {
                if (words.get(i).equals(DaemonFinder.OPTION)) {
                    return Path.of(words.get(i + 1));
                } else if (words.get(i).startsWith(DaemonFinder.OPTION + "=")) {
                    return Path.of(words.get(i).substring(DaemonFinder.OPTION.length() + 1));
                }
            }
            return null;
        }
    }
}
