package io.ubswitch.daemon.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.daemon.DirectoryContents;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JournalTest {
    private static final String QUEUE = "journal/1/19700101F.cq4";
    private static final String HEAD = "journal/head.json";
    private static final String FILE_ROUTES = "[{to: 1, via: a}, {to: 2, via: a}]";
    private static final List<Route> SAMPLE = List.of(route(1, "a"), route(3, "a", "b"));

    @TempDir Path stateDir;

    private static Route route(int cna, String... via) {
        return new Route(Destination.cna(cna), List.of(via), 1);
    }

    private static void commit(Journal journal, Route route) throws IOException {
        journal.commit(Map.of(route.to(), List.of(route)));
    }

    private Journal start(String routes) throws Exception {
        Journal journal = Journal.open(stateDir);
        String ports = "[{name: a, listen: 1, peer: 2}, {name: b, listen: 3, peer: 4}]";
        journal.adoptFile(
                ConfigReader.parse("{name: s, ports: " + ports + ", routes: " + routes + "}", "f"));
        journal.checkpoint();
        return journal;
    }

    private void writeSample() throws Exception {
        try (Journal journal = start(FILE_ROUTES)) {
            commit(journal, route(3, "a", "b"));
            journal.commit(Map.of(Destination.cna(2), List.of()));
        }
    }

    private List<Route> stored() throws IOException {
        try (Journal journal = Journal.open(stateDir)) {
            return Route.flatten(journal.routes());
        }
    }

    @Test
    void commitsSurviveRestartsAndAnEditOfTheFile() throws Exception {
        writeSample();
        start(FILE_ROUTES).close();
        assertThat(stored()).isEqualTo(SAMPLE);

        start("[{to: 1, via: b}, {to: 2, via: a}]").close();
        assertThat(stored()).containsExactly(route(1, "b"), route(3, "a", "b"));
    }

    @Test
    void writesFormatOne() throws Exception {
        writeSample();
        Path directory = stateDir.resolve("journal");
        List<String> records = new ArrayList<>();
        Generation.replay(
                directory, Head.read(directory), bytes -> records.add(new String(bytes, UTF_8)));

        assertThat(String.join("\n", records))
                .isEqualTo(
                        """
                        {"type":"file-route","to":"0x000001","entries":[{"via":["a"],"cost":1}]}
                        {"type":"file-route","to":"0x000002","entries":[{"via":["a"],"cost":1}]}
                        {"type":"route","to":"0x000003","entries":[{"via":["a","b"],"cost":1}]}
                        {"type":"route","to":"0x000002","entries":[]}\
                        """);
        assertThat(stateDir.resolve(HEAD)).hasSameBinaryContentAs(fixture("head.json"));
    }

    /** The fixture stands for journals in the field: never write it again. */
    @Test
    void readsAJournalOfFormatOne() throws Exception {
        Files.createDirectories(stateDir.resolve("journal/1"));
        Files.copy(fixture("head.json"), stateDir.resolve(HEAD));
        for (String name : List.of("19700101F.cq4", "metadata.cq4t")) {
            try (InputStream in =
                    new GZIPInputStream(Files.newInputStream(fixture(name + ".gz")))) {
                Files.copy(in, stateDir.resolve("journal/1").resolve(name));
            }
        }

        start(FILE_ROUTES).close();

        assertThat(stored()).isEqualTo(SAMPLE);
    }

    private static Path fixture(String name) throws Exception {
        return Path.of(JournalTest.class.getResource("/journal-format-1/" + name).toURI());
    }

    @Test
    void aRecordThatTheHeadDoesNotCoverWasNeverCommitted() throws Exception {
        try (Journal journal = start("[]")) {
            commit(journal, route(1, "a"));
            byte[] head = Files.readAllBytes(stateDir.resolve(HEAD));
            commit(journal, route(2, "a"));
            Files.write(stateDir.resolve(HEAD), head);
        }
        Files.createDirectory(stateDir.resolve("journal/2"));
        Files.writeString(stateDir.resolve("journal/2/19700101F.cq4"), "half a snapshot");

        start("[]").close();

        assertThat(stored()).containsExactly(route(1, "a"));
    }

    @Test
    void aCommitThatFailsIsNotKeptAndTheNextOneWorks() throws Exception {
        try (Journal journal = start("[]")) {
            Path obstacle = Files.createDirectory(stateDir.resolve(HEAD + ".new"));
            assertThatThrownBy(() -> commit(journal, route(1, "a")))
                    .hasMessageStartingWith("cannot write the journal " + stateDir);
            assertThat(journal.routes()).isEmpty();
            assertThat(stored()).isEmpty();

            Files.delete(obstacle);
            commit(journal, route(2, "a"));
        }
        assertThat(stored()).containsExactly(route(2, "a"));
    }

    @Test
    void growthIsBoundedAndTheLargestRouteFits() throws Exception {
        String[] ports =
                IntStream.range(0, 1024).mapToObj(i -> "端".repeat(60) + i).toArray(String[]::new);
        try (Journal journal = start("[]")) {
            for (int i = 0; i < 40; i++) {
                commit(journal, route(1, ports));
            }
        }
        Path directory = stateDir.resolve("journal");

        assertThat(Head.read(directory).records()).isLessThan(10);
        assertThat(Disk.list(directory)).as("the head and one queue").hasSize(2);
        assertThat(stored()).containsExactly(route(1, ports));
    }

    @Test
    void aTableThatSpansSeveralMappedBlocksReadsBack() throws Exception {
        List<Route> routes = IntStream.range(0, 100_000).mapToObj(cna -> route(cna, "a")).toList();
        try (Journal journal = start("[]")) {
            journal.commit(Route.byDestination(routes));
        }
        assertThat(stored()).isEqualTo(routes);
    }

    @Test
    void aNewerFormatIsNamedAndLeftAlone() throws Exception {
        writeSample();
        Files.writeString(stateDir.resolve(HEAD), "{\"format\":2,\"other\":[]}");

        assertRefusedUntouched("has format 2");
    }

    enum Damage {
        HEAD_MISSING,
        HEAD_EMPTY,
        QUEUE_MISSING,
        QUEUE_EMPTY,
        QUEUE_CUT_SHORT,
        QUEUE_HEADER_OVERWRITTEN,
        RECORD_CHANGED,
        LAST_RECORD_ZEROED
    }

    @ParameterizedTest
    @EnumSource
    void damageIsNamedAndLeftAlone(Damage damage) throws Exception {
        writeSample();
        Path queue = stateDir.resolve(QUEUE);
        String content = Files.readString(queue, ISO_8859_1);
        try (var file = new RandomAccessFile(queue.toFile(), "rw")) {
            switch (damage) {
                case HEAD_MISSING -> Files.delete(stateDir.resolve(HEAD));
                case HEAD_EMPTY -> Files.writeString(stateDir.resolve(HEAD), "");
                case QUEUE_MISSING -> Files.delete(queue);
                case QUEUE_EMPTY -> file.setLength(0);
                case QUEUE_CUT_SHORT -> file.setLength(4096);
                case QUEUE_HEADER_OVERWRITTEN -> file.writeBytes("garbage".repeat(100));
                case RECORD_CHANGED -> {
                    file.seek(content.indexOf("0x000003"));
                    file.writeBytes("0x000004");
                }
                case LAST_RECORD_ZEROED -> {
                    file.seek(content.lastIndexOf("{\"type\"") - 8);
                    file.write(new byte[100]);
                }
            }
        }

        assertRefusedUntouched("is damaged");
    }

    private void assertRefusedUntouched(String problem) throws IOException {
        Map<Path, Long> before = DirectoryContents.of(stateDir);

        assertThatThrownBy(this::stored)
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(
                        stateDir.resolve("journal").toString(), problem, "move it away");
        assertThat(DirectoryContents.of(stateDir)).isEqualTo(before);
    }
}
