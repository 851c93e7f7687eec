package io.ubswitch.lab;

import java.io.IOException;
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
        Pattern.compile("\\s+")
                .splitAsStream(System.getenv().getOrDefault("UBSWITCH_JAVA_OPTS", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.add("-D" + HOME + "=" + home);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(arguments);
        return command;
    }
}
