package io.ubswitch.perf.compare;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.perf.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareCommandTest {
    private static final String PAGE =
            "# Title\n\n" + Page.BEGIN + "\nstale\n" + Page.END + "\n\nThe rest.\n";

    @TempDir Path directory;

    @Test
    void savedResultsFillThePageBetweenItsMarkers() throws Exception {
        Path page = Files.writeString(directory.resolve("page.md"), PAGE);
        RowResult slow =
                Results.of("ipc-latency", Results.round(Metric.MEDIAN, 2, Entrant.UCX, .5));
        String command = from(slow, Results.besideBothRelays()) + " --page " + page;

        assertThat(Invocation.of(command).status()).isZero();

        String written = Files.readString(page);
        assertThat(written)
                .startsWith("# Title\n\n" + Page.BEGIN + "\n\n| Row | Work |")
                .containsSubsequence(
                        "| `gso-1400` | raw ports, GSO and GRO, 1,400 B | 2.7 M/s | udprelay |",
                        "| 2 µs | UCX | 0.5 µs | 4 (4 to 4) | at most 3 | no |",
                        "(compare-rates.svg)",
                        "(compare-latencies.svg)")
                .doesNotContain("stale")
                .endsWith(Page.END + "\n\nThe rest.\n");
        assertThat(textOfChart("rates")).contains("gso-1400 / udprelay", "0.9, met");
        assertThat(textOfChart("latencies")).contains("4, missed").doesNotContain("gso");
        Invocation.of(command);
        assertThat(Files.readString(page)).isEqualTo(written);
    }

    @Test
    void barsRunFromOneToTheMedianOnALogarithmicScale() {
        RowResult result = Results.of("messages", Results.round(Metric.RATE, 4, Entrant.UCX, 1));

        // The scale from 1/2 to 16 has five steps of 88.
        assertThat(RatioChart.draw(RatioChart.Kind.RATES, result.comparisons()).orElseThrow())
                .contains("<rect class='missed' x='338.0' y='49' width='176.0'");
        assertThat(RatioChart.draw(RatioChart.Kind.LATENCIES, result.comparisons())).isEmpty();
    }

    @Test
    void aPageKeepsItsLineEndsAndAPeersWordsStayText() throws IOException {
        Path page = Files.writeString(directory.resolve("page.md"), PAGE.replace("\n", "\r\n"));

        new Page(page)
                .write(List.of(Results.of("messages", Map.of(Entrant.UCX, "a\n" + Page.END))));

        assertThat(Files.readString(page))
                .containsOnlyOnce(Page.END)
                .contains("UCX a \\<!--", "not measured")
                .doesNotContainPattern("[^\r]\n");
    }

    @ParameterizedTest
    @CsvSource({"''", "B", "EB", "BBE", "BEE"})
    void aPageWithoutItsMarkersIsRefusedBeforeAnythingRuns(String markers) throws IOException {
        String text = markers.replace("B", Page.BEGIN).replace("E", Page.END);
        Path page = Files.writeString(directory.resolve("page.md"), text);

        Invocation run = Invocation.of("compare --page " + page);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).startsWith("ubperf: " + page + " needs the lines " + Page.BEGIN);
        assertThat(page).hasContent(text);
    }

    @Test
    void versionOneOfTheFormatIsReadAndJudged() throws IOException {
        String line =
                """
                {"version":1,"row":"messages","machine":"m","turn_s":1,"failed":false,\
                "versions":{"ucx":"1.13.1"},"absent":{},"rounds":[{"steal":0,"kept":true,\
                "samples":{"ubswitch":{"per_s":3000000},"ucx":{"per_s":250000.0}}}]}\
                """;
        Path file = directory.resolve("saved.json");
        for (var encoding : List.of(UTF_8, UTF_16LE)) {
            Files.writeString(file, "\uFEFF" + line + "\r\n\r\n", encoding);

            var row = Invocation.of("compare --json --from " + file).rows().getFirst();

            assertThat(row.at("/comparisons/0/ratio/median").asDouble()).isEqualTo(12);
            assertThat(row.at("/comparisons/0/met").asBoolean()).isTrue();
        }
    }

    @Test
    void aResultSurvivesSavingAndTheLastOfARowCounts() throws IOException {
        RowResult last = Results.besideBothRelays();

        assertThat(ResultJson.parse(ResultJson.write(last))).isEqualTo(last);
        assertThat(Invocation.of(from(Results.of("gso-1400"), last) + " --json").out().lines())
                .containsExactly(ResultJson.write(last));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    "version":1    | "version":2      | :1: this ubperf reads version 1, not 2
                    gso-1400       | gso-9            | :1: 'gso-9' is no row
                    "steal":0.01   | "steal":-1       | :1: 'steal' must hold a number
                    "steal":0.01   | "steal":1e999    | :1: 'steal' must hold a number
                    }]}            | }]               | :1: this is not JSON
                    """)
    void aDamagedFileIsRefused(String good, String bad, String message) throws IOException {
        String line = ResultJson.write(Results.besideBothRelays()).replace(good, bad);
        Path file = Files.writeString(directory.resolve("saved.json"), line);

        Invocation run = Invocation.of("compare --from " + file);

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains(file + message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    --only gso          | is not a row; use gso-64, gso-1400
                    --only ,            | is not a row
                    --rounds 0          | --rounds 0 is out of range
                    -D 0.01             | -D 0.01 is out of range
                    --cpus 0,0          | --cpus 0,0 will not do
                    --cpus 0,99999      | --cpus 0,99999 will not do
                    --from x --rounds 3 | --rounds is not for --from
                    --list --page x     | --page is not for --list
                    """)
    void badUsageIsExplained(String arguments, String message) {
        Invocation run = Invocation.of("compare " + arguments);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }

    @Test
    void theManualNamesEveryRow() throws IOException {
        Path manual = Path.of(System.getProperty("ubswitch.home"), "docs", "compare.md");
        String text = Files.readString(manual);

        assertThat(Invocation.of("compare --list --json").rows())
                .hasSize(15)
                .allSatisfy(
                        row -> assertThat(text).contains("`" + row.get("row").asString() + "`"));
    }

    @Test
    @Tag("long")
    void aBriefRunMeasuresAndLeavesNoProcess() throws IOException {
        assumeTrue(Cpus.allowed().size() >= 2, "needs two CPUs");
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();

        Invocation run =
                Invocation.of(
                        "compare --only gso-1400,two-cores --rounds 2 -D 0.2 --warmup 0.5 --json");

        assertThat(run.status()).as(run.out() + run.err()).isZero();
        List<RowResult> results = run.out().lines().map(ResultJson::parse).toList();
        assertThat(results).map(it -> it.keptRounds().size()).containsExactly(2, 2);
        Comparison forwarding = results.getFirst().comparisons().getLast();
        assertThat(forwarding.peer()).isEqualTo(Entrant.OWN_RELAY);
        assertThat(forwarding.ratio().orElseThrow().min()).isPositive();
        assertThat(forwarding.ourCpu().orElseThrow().max()).isPositive();
        assertThat(results.getLast().comparisons().getFirst().ours().orElseThrow().min())
                .isPositive();
        assertThat(ProcessHandle.current().descendants()).isSubsetOf(before);
    }

    private String from(RowResult... results) throws IOException {
        Path file = directory.resolve("saved.json");
        return "compare --from "
                + Files.write(file, Stream.of(results).map(ResultJson::write).toList());
    }

    private String textOfChart(String kind) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(directory.resolve("compare-" + kind + ".svg").toFile())
                .getDocumentElement()
                .getTextContent();
    }
}
