package io.ubswitch.cli.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.lab.Program;
import io.ubswitch.status.Syndrome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/**
 * Runs {@code lab up} again in a session of its own. That process says when it is ready, and stays
 * only if its starter then agrees; so a start that is interrupted, in any way, leaves nothing.
 */
final class Background {
    private static final String VARIABLE = "UBSWITCH_LAB_SUPERVISOR";
    private static final String READY = "\0ready ";
    private static final Program CLI = new Program("ubswitch", "io.ubswitch.cli.Main");

    interface Listener {
        void onReady(String lab) throws IOException;
    }

    private Background() {}

    static boolean isThisProcess() {
        return System.getenv(VARIABLE) != null;
    }

    /** Returns the command's exit code. What the other process says meanwhile is passed on. */
    static int start(CommandLine root, Listener listener) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of("setsid"));
        words.addAll(CLI.command(root.getParseResult().originalArgs()));
        var builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().put(VARIABLE, "1");
        Process supervisor = builder.start();
        try (BufferedReader lines = supervisor.inputReader(UTF_8);
                OutputStream consent = supervisor.getOutputStream()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(READY)) {
                    listener.onReady(line.substring(READY.length()));
                    consent.write('\n');
                    return ExitCode.OK;
                }
                root.getErr().println(line);
            }
        }
        int status = supervisor.waitFor();
        if (status != ExitCode.SOFTWARE && status != ExitCode.USAGE) {
            throw new CommandException(
                    Syndrome.LAB_START_FAILED, "the lab was ended before it was ready");
        }
        return status;
    }

    /** Has this process end if its starter leaves without agreeing. */
    static void watchStarter() {
        Thread.ofPlatform().name("starter").daemon().start(Background::awaitConsent);
    }

    static void tellReady(String lab, PrintWriter out) {
        out.println(READY + lab);
    }

    @SuppressWarnings("SystemExitOutsideMain") // The main thread is busy starting the lab.
    private static void awaitConsent() {
        boolean agrees;
        try {
            agrees = System.in.read() >= 0;
        } catch (IOException _) {
            agrees = false;
        }
        if (!agrees) {
            System.exit(ExitCode.SOFTWARE);
        }
    }
}
