package io.ubswitch.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A shell that outlives this JVM however it ends, even by SIGKILL. When its input closes, it kills
 * the processes named on the last line and removes the directory that it made.
 */
final class Janitor {
    private static final String SCRIPT =
            """
            trap '' HUP INT PIPE TERM
            directory=$(mktemp -d "$1/ubswitch-XXXXXXXX") || exit
            echo "$directory"
            exec >/dev/null 2>&1
            pids=
            while read -r line; do pids=$line; done
            if [ -n "$pids" ]; then kill -KILL $pids; sleep 0.2; fi
            rm -rf "$directory"
            """;

    /** Holds a program back until the janitor knows its id, so that none can be missed. */
    private static final String GATE = "read -r _ && exec \"$@\"";

    private final Process shell;
    private final PrintStream toShell;
    private final Path directory;
    private final Set<Long> pids = new LinkedHashSet<>();

    Janitor(Path parent) throws IOException {
        // A session of its own keeps it clear of signals sent to our process group.
        shell =
                new ProcessBuilder("setsid", "sh", "-c", SCRIPT, "janitor", parent.toString())
                        .redirectErrorStream(true)
                        .start();
        toShell = new PrintStream(shell.getOutputStream(), true, UTF_8);
        String answer = shell.inputReader().readLine();
        if (answer == null || !answer.startsWith(parent.toString())) {
            throw new IOException("cannot make a directory in " + parent + ": " + answer);
        }
        directory = Path.of(answer);
    }

    /** A new directory that only this user can enter. */
    Path directory() {
        return directory;
    }

    long pid() {
        return shell.pid();
    }

    /** Starts a program whose input is empty and whose output goes to files. */
    @SuppressWarnings("FutureReturnValueIgnored")
    synchronized Process start(List<String> command, Path output, Path errors) throws IOException {
        List<String> gated = new ArrayList<>(List.of("sh", "-c", GATE, "gate"));
        gated.addAll(command);
        Process process =
                new ProcessBuilder(gated)
                        .redirectOutput(Redirect.to(output.toFile()))
                        .redirectError(Redirect.to(errors.toFile()))
                        .start();
        pids.add(process.pid());
        publish();
        process.onExit().thenRun(() -> forget(process));
        try (var gate = process.getOutputStream()) {
            gate.write('\n');
        }
        return process;
    }

    /** The id of a process that has ended may be given to a stranger. */
    synchronized void forget(Process process) {
        if (pids.remove(process.pid())) {
            publish();
        }
    }

    /** Returns once the directory is gone. */
    void finish() {
        toShell.close();
        Processes.awaitExit(shell);
    }

    private void publish() {
        toShell.println(pids.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
}
