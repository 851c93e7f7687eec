package io.ubswitch.lab;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A main class on this JVM's class path.
 *
 * @param launcher the command in {@code bin} whose JVM flags it gets
 */
public record Program(String launcher, String mainClass) {
    public static final Program SWITCH = new Program("ubswitchd", "io.ubswitch.daemon.Main");

    private static final String HOME = "ubswitch.home";
    private static final String PRINT_OPTIONS =
            "source \"$0\" && choose_daemon_options \"$@\" && printf '%s\\n' \"${own_options[@]}\"";

    /** What the launcher would run, without its search for a JDK and its check of the build. */
    public List<String> command(List<String> arguments) throws IOException {
        String home = System.getProperty(HOME);
        if (home == null) {
            throw new IOException(
                    "the property " + HOME + " is not set; start this program through bin/");
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("@" + Path.of(home, "bin", "lib", "common.args"));
        command.add("@" + Path.of(home, "bin", "lib", launcher + ".args"));
        if (launcher.equals(SWITCH.launcher)) {
            command.addAll(daemonOptions(Path.of(home, "bin", "lib", "launch.sh"), arguments));
        }
        Pattern.compile("\\s+")
                .splitAsStream(System.getenv().getOrDefault("UBSWITCH_JAVA_OPTS", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.add("-D" + HOME + "=" + home);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(arguments);
        return command;
    }

    /** Asks the launcher's own code. With {@code -p}, bash reads no start-up file. */
    private static List<String> daemonOptions(Path library, List<String> arguments)
            throws IOException {
        List<String> command =
                new ArrayList<>(List.of("bash", "-pc", PRINT_OPTIONS, library.toString()));
        command.addAll(arguments);
        Process shell = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
        shell.getOutputStream().close();
        try (var output = shell.inputReader()) {
            List<String> options = output.readAllLines();
            if (Processes.awaitExit(shell) != 0) {
                throw new IOException("cannot choose a daemon's JVM options with " + library);
            }
            return options.stream().filter(option -> !option.isEmpty()).toList();
        }
    }
}
