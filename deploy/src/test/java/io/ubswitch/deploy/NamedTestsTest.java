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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual may name only test classes and methods that exist. */
class NamedTestsTest {
    private static final Path HOME = Path.of(System.getProperty("ubswitch.home"));
    private static final Pattern TEST_NAME = Pattern.compile("\\b([A-Z]\\w*Test)\\b(?:#(\\w+))?");

    @ParameterizedTest
    @ValueSource(strings = {"docs/conformance.md", "docs/limits.md", "docs/security.md"})
    void everyTestThatIsNamedExists(String page) throws IOException {
        var named = TEST_NAME.matcher(Files.readString(HOME.resolve(page))).results().toList();
        List<Path> sources = testSources();
        List<String> missing = new ArrayList<>();
        for (MatchResult test : named) {
            if (!exists(test.group(1), test.group(2), sources)) {
                missing.add(test.group());
            }
        }

        assertThat(named).isNotEmpty();
        assertThat(missing).isEmpty();
    }

    private static boolean exists(String type, String method, List<Path> sources)
            throws IOException {
        for (Path source : sources) {
            if (source.endsWith(type + ".java")
                    && (method == null
                            || Files.readString(source).contains("void " + method + "("))) {
                return true;
            }
        }
        return false;
    }

    private static List<Path> testSources() throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> modules = Files.list(HOME)) {
            for (Path tests :
                    modules.map(module -> module.resolve("src/test/java"))
                            .filter(Files::isDirectory)
                            .toList()) {
                try (Stream<Path> sources = Files.walk(tests)) {
                    sources.forEach(files::add);
                }
            }
        }
        return files;
    }
}
