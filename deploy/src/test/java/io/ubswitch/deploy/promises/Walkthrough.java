package io.ubswitch.deploy.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.deploy.Tool;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Does what a page tells its reader to, in a stand-in for the checkout and on free ports. */
final class Walkthrough {
    static final Path HOME = Path.of(System.getProperty("ubswitch.home"));

    /** The prose before a fenced block, the block's language, and its text. */
    private static final Pattern BLOCK = Pattern.compile("(?sm)(.*?)^```(\\w*)\n(.*?)^```$");

    private static final Pattern FILE_NAME = Pattern.compile("Save this as `(.+?)`");
    private static final Pattern PORT = Pattern.compile("\\b9\\d{3}\\b");
    private static final String PROLOGUE =
            """
            set -eo pipefail
            cd "$1"
            ln -s "$2/bin" "$2/deploy" .
            trap 'rm bin deploy; kill $(jobs -p) 2>/dev/null || true; wait
                  [[ -z $(ls labs 2>/dev/null) ]] || ubswitch lab down --all' EXIT
            """;

    private final Path directory;
    private final FreePorts ports;

    Walkthrough(Path directory) throws IOException {
        this.directory = directory;
        try (Lab lab = Lab.open()) {
            ports = lab.onFreePorts(free -> free);
        }
        Path example = Path.of("config/examples/loopback.yaml");
        Files.createDirectories(directory.resolve(example.getParent()));
        Files.writeString(
                directory.resolve(example), localise(Files.readString(HOME.resolve(example))));
    }

    /** Every command must succeed and print the lines that the page shows. Returns the output. */
    String follow(String markdown) throws IOException, InterruptedException {
        var script = new StringBuilder(PROLOGUE);
        List<String> shown = new ArrayList<>();
        for (MatchResult block : BLOCK.matcher(localise(markdown)).results().toList()) {
            String text = block.group(3);
            switch (block.group(2)) {
                case "" -> {} // A drawing.
                case "sh" -> script.append(text);
                case "console" -> {
                    for (String line : text.lines().toList()) {
                        if (line.startsWith("$ ")) {
                            script.append(line.substring(2)).append('\n');
                        } else {
                            shown.add(line);
                        }
                    }
                }
                default -> {
                    var name = FILE_NAME.matcher(block.group(1));
                    assertThat(name.find()).as("the page names a file for%n%s", text).isTrue();
                    Files.writeString(directory.resolve(name.group(1)), text);
                }
            }
        }
        String output = shell().run("-c", script, "page", directory, HOME).orFail();
        if (!shown.isEmpty()) {
            assertThat(output.lines()).containsSubsequence(shown);
        }
        return output;
    }

    /** One whose daemons and labs keep to the directory, whoever the user is. */
    private Tool shell() {
        String run = directory.resolve("run/ubswitch/sw1").toString();
        return Tool.required("bash")
                .with(
                        "PATH",
                        "%s/bin:%s/bin:%s"
                                .formatted(
                                        HOME,
                                        System.getProperty("java.home"),
                                        System.getenv("PATH")))
                .with("no_proxy", "*")
                .with("RUNTIME_DIRECTORY", run)
                .with("STATE_DIRECTORY", directory.resolve("state/ubswitch/sw1").toString())
                .with("UBSWITCH_RUN_DIR", run)
                .with("UBSWITCH_LAB_DIR", directory.resolve("labs").toString());
    }

    private String localise(String text) {
        return PORT.matcher(text.replaceAll("192\\.0\\.2\\.\\d+", "127.0.0.1"))
                .replaceAll(port -> "" + ports.address(port.group()).port());
    }
}
