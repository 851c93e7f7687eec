package io.ubswitch.daemon.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.ConfigMerge;
import io.ubswitch.config.ConfigReader;
import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.DirectoryContents;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
    private static final String QUEUE = "journal/1/19700101F.cq4";
    private static final String HEAD = "journal/head.json";
    private static final String FILE_ROUTES = "[{to: 1, via: a}, {to: 2, via: a}]";
    private static final List<Route> SAMPLE = List.of(route(1, "a"), route(3, "a", "b"));

    private static final Instant TIME = Instant.parse("2030-01-02T03:04:05Z");

    @TempDir Path stateDir;

    private static Route route(int cna, String... via) {
        return new Route(Destination.cna(cna), List.of(via), 1);
    }

    private static void commit(Journal journal, Route route) throws IOException {
        commit(journal, Map.of(route.to(), List.of(route)));
    }

    private static void commit(Journal journal, Map<Destination, List<Route>> routes)
            throws IOException {
        journal.commit(
                update(
                        journal,
                        new ConfigItems(Map.of(), routes),
                        ConfigItems.empty(),
                        Optional.empty()));
    }

    private static Update update(
            Journal journal, ConfigItems changes, ConfigItems fileChanges, Optional<Trial> trial) {
        long number = journal.history().latest() + 1;
        var commit = new Commit(number, TIME, "ann", "edit", "", changes.size(), List.of());
        return new Update(commit, changes, journal.running().valuesOf(changes), fileChanges, trial);
    }

    private Journal start(String routes) throws Exception {
        Journal journal = Journal.open(stateDir);
        String ports = "[{name: a, listen: 1, peer: 2}, {name: b, listen: 3, peer: 4}]";
        SwitchConfig file =
                ConfigReader.parse("{name: s, ports: " + ports + ", routes: " + routes + "}", "f");
        ConfigMerge merge = ConfigMerge.of(journal.file(), file, journal.running());
        if (!merge.fileChanges().isEmpty()) {
            journal.assume(
                    update(journal, merge.runningChanges(), merge.fileChanges(), Optional.empty()));
        }
        journal.checkpoint();
        return journal;
    }

    /** It has a record of every type. */
    private void writeSample() throws Exception {
        try (Journal journal = start(FILE_ROUTES)) {
            var added =
                    new ConfigItems(
                            Map.of(), Map.of(Destination.cna(3), List.of(route(3, "a", "b"))));
            var trial = new Trial(1, TIME.plusSeconds(60), Duration.ofSeconds(60));
            journal.commit(update(journal, added, ConfigItems.empty(), Optional.of(trial)));
            journal.confirm("bob");
            commit(journal, Map.of(Destination.cna(2), List.of()));
        }
    }

    private List<Route> stored() throws IOException {
        try (Journal journal = Journal.open(stateDir)) {
            return Route.flatten(journal.running().routes());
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
                        {"type":"section","of":"both","keys":{"queue-timeout":"500ms","ports":["a","b"]}}
                        {"type":"section","of":"both","port":"a","keys":{"type":"udp","listen":"127.0.0.1:1","peer":"127.0.0.1:2"}}
                        {"type":"section","of":"both","port":"b","keys":{"type":"udp","listen":"127.0.0.1:3","peer":"127.0.0.1:4"}}
                        {"type":"routes","of":"both","to":["0x000001","0x000002"],"entries":[{"via":["a"],"cost":1}]}
                        {"type":"commit","commit":1,"time":"2030-01-02T03:04:05Z","user":"ann","action":"edit","comment":"","changes":5,"diff":[]}
                        {"type":"commit","commit":2,"time":"2030-01-02T03:04:05Z","user":"ann","action":"edit","comment":"","changes":1,"diff":[]}
                        {"type":"routes","of":"undo","to":["0x000003"],"entries":[]}
                        {"type":"routes","of":"running","to":["0x000003"],"entries":[{"via":["a","b"],"cost":1}]}
                        {"type":"trial","last_good":1,"deadline":"2030-01-02T03:05:05Z","length_ms":60000}
                        {"type":"confirm","user":"bob"}
                        {"type":"commit","commit":3,"time":"2030-01-02T03:04:05Z","user":"ann","action":"edit","comment":"","changes":1,"diff":[]}
                        {"type":"routes","of":"undo","to":["0x000002"],"entries":[{"via":["a"],"cost":1}]}
                        {"type":"routes","of":"running","to":["0x000002"],"entries":[]}\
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
        try (Journal journal = Journal.open(stateDir)) {
            assertThat(journal.history().entries())
                    .map(History.Entry::confirmedBy)
                    .containsExactly("", "bob", "");
            assertThat(journal.history().changesBackTo(1).routes())
                    .isEqualTo(
                            Map.of(
                                    Destination.cna(2),
                                    List.of(route(2, "a")),
                                    Destination.cna(3),
                                    List.of()));
        }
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
            assertThat(journal.running().routes()).isEmpty();
            assertThat(stored()).isEmpty();

            Files.delete(obstacle);
            commit(journal, route(2, "a"));
        }
        assertThat(stored()).containsExactly(route(2, "a"));
    }

    @Test
    void growthIsBoundedAndHistoryKeepsItsDepth() throws Exception {
        String[] ports =
                IntStream.range(0, 50).mapToObj(i -> "p".repeat(60) + i).toArray(String[]::new);
        try (Journal journal = start("[]")) {
            for (int cna = 1; cna <= 120; cna++) {
                commit(journal, route(cna, ports));
            }
        }
        Path directory = stateDir.resolve("journal");

        assertThat(Head.read(directory).generation()).isGreaterThan(1);
        assertThat(Disk.list(directory)).as("the head and one queue").hasSize(2);
        try (Journal journal = Journal.open(stateDir)) {
            History history = journal.history();
            assertThat(journal.running().routes()).hasSize(120);
            assertThat(history.oldest()).isEqualTo(22);
            assertThat(history.changesBackTo(22).routes()).hasSize(99);
            assertThatThrownBy(() -> history.changesBackTo(21))
                    .hasMessage("there is no commit 21; history has commits 22 to 121");
        }
    }

    @Test
    void theLargestRoutesFitAndSpanSeveralMappedBlocks() throws Exception {
        String[] ports =
                IntStream.range(0, 1024).mapToObj(i -> "端".repeat(60) + i).toArray(String[]::new);
        List<Route> routes = new ArrayList<>();
        for (int cna = 0; cna < 2030; cna++) {
            routes.add(
                    new Route(
                            Destination.cna(cna),
                            cna < 30 ? List.of(ports) : List.of("a"),
                            Math.min(cna, 30)));
        }
        try (Journal journal = start("[]")) {
            commit(journal, Route.byDestination(routes));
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
    @ValueSource(
            strings = {
                "",
                "00000000",
                "00000040",
                "940000c0",
                "01000140b906686561646572",
                "94000040b906686561646573"
            })
    void aLostHeaderIsNotWaitedFor(String start) throws Exception {
        writeSample();
        Files.write(stateDir.resolve("journal/1/metadata.cq4t"), HexFormat.of().parseHex(start));

        assertRefusedUntouched("metadata.cq4t has lost its header");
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

    @Test
    @Tag("long")
    void noChangedByteIsEverReadAsAnotherConfig() throws Exception {
        writeSample();
        var random = new Random(1);
        int refusals = 0;
        for (Path path :
                List.of(
                        stateDir.resolve(QUEUE),
                        stateDir.resolve("journal/1/metadata.cq4t"),
                        stateDir.resolve(HEAD))) {
            byte[] sound = Files.readAllBytes(path);
            int[] used = IntStream.range(0, sound.length).filter(at -> sound[at] != 0).toArray();
            try (var file = new RandomAccessFile(path.toFile(), "rw")) {
                for (int round = 0; round < 400; round++) {
                    int at = Math.max(0, used[random.nextInt(used.length)] - random.nextInt(4));
                    file.seek(at);
                    file.write(sound[at] ^ (1 << random.nextInt(8)));
                    try {
                        assertThat(stored()).as("byte %d of %s", at, path).isEqualTo(SAMPLE);
                    } catch (IOException e) {
                        assertThat(e)
                                .hasMessageContaining("It is left as it is")
                                .hasMessageNotContaining("Exception");
                        refusals++;
                    }
                    file.seek(at);
                    file.write(sound[at]);
                }
            }
        }
        assertThat(refusals).isPositive();
        assertThat(stored()).isEqualTo(SAMPLE);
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
