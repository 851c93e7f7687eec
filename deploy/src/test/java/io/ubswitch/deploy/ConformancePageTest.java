package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The conformance page may name only tests that exist. */
class ConformancePageTest {
    private static final Path HOME = Path.of(System.getProperty("ubswitch.home"));
    private static final Pattern TEST_NAME = Pattern.compile("\\b[A-Z]\\w*Test\\b");

    @Test
    void everyTestThatIsNamedExists() throws IOException {
        String page = Files.readString(HOME.resolve("docs/conformance.md"));
        List<String> named = TEST_NAME.matcher(page).results().map(MatchResult::group).toList();
        List<String> files = testSources();

        assertThat(named).isNotEmpty().allMatch(name -> files.contains(name + ".java"), "exists");
    }

    private static List<String> testSources() throws IOException {
        List<String> files = new ArrayList<>();
        try (Stream<Path> modules = Files.list(HOME)) {
            for (Path tests :
                    modules.map(module -> module.resolve("src/test/java"))
                            .filter(Files::isDirectory)
                            .toList()) {
                try (Stream<Path> sources = Files.walk(tests)) {
                    sources.forEach(source -> files.add(source.getFileName().toString()));
                }
            }
        }
        return files;
    }
}
