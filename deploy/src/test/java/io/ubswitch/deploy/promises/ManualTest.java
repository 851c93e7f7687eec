package io.ubswitch.deploy.promises;

import static io.ubswitch.deploy.promises.Walkthrough.HOME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.deploy.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    @TempDir Path directory;

    /** Of the first block, {@code DemoTest} runs one command and the other runs this test. */
    @Test
    void theReadme() throws Exception {
        Tool.required("curl");
        String[] parts = page("README.md").split("(?m)^```$", 2);

        assertThat(parts[0]).containsPattern("```sh\nbin/ubswitch demo +#.*\nmvn verify +#.*\n$");
        assertThat(new Walkthrough(directory).follow(parts[1]))
                .contains("+ route 0x000300/16 via c", "ubswitch_commits_total", "Lab line is up");
        assertThat(directory.resolve("run.html")).content().contains("<svg");
    }

    @Test
    void theTutorial() throws Exception {
        Tool.required("curl");

        assertThat(new Walkthrough(directory).follow(page("docs/tutorial.md"))).contains("B has");
    }

    @Test
    @Tag("long")
    void theFirstProgramOfTheEndpointLibrary() throws Exception {
        String page = page("docs/endpoint.md");

        assertThat(
                        new Walkthrough(directory)
                                .follow(page.substring(0, page.indexOf("## Two levels"))))
                .isEqualTo("hello\n");
    }

    @Test
    void aCommandThatFailsOrPrintsSomethingElseIsNoticed() throws Exception {
        var reader = new Walkthrough(directory);

        assertThatThrownBy(() -> reader.follow("```sh\nfalse\ntrue\n```"))
                .hasMessageContaining("the status");
        assertThatThrownBy(() -> reader.follow("```console\n$ echo one\ntwo\n```"))
                .hasMessageContaining("two");
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        try (Stream<Path> files = Files.list(HOME.resolve("docs"))) {
            assertThat(page("README.md"))
                    .contains(
                            files.map(file -> "(docs/" + file.getFileName() + ")")
                                    .filter(link -> link.endsWith(".md)"))
                                    .toList());
        }
    }

    private static String page(String name) throws IOException {
        return Files.readString(HOME.resolve(name));
    }
}
