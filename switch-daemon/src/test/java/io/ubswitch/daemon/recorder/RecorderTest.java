package io.ubswitch.daemon.recorder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.daemon.journal.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
    private static final Recorder.Patience PATIENCE =
            new Recorder.Patience(Duration.ofMillis(1), Duration.ofMinutes(1));

    private final List<String> warnings = new ArrayList<>();
    private RecorderFiles files;

    @BeforeEach
    void chooseDirectory(@TempDir Path stateDir) {
        files = new RecorderFiles(stateDir);
    }

    @Test
    void readsTheStoredSampleOfVersion1() throws IOException {
        Files.createDirectories(files.part(1));
        try (var sample = new GZIPInputStream(getClass().getResourceAsStream("version-1.cq4.gz"))) {
            Files.copy(sample, files.queueFile(1));
        }

        List<Event> events = playback().last(100);

        assertThat(events)
                .hasSize(21)
                .extracting(Event::kind)
                .containsOnly("daemon", "link", "commit", "drop", "capture");
        assertThat(events.getFirst().details()).containsEntry("name", "sw1");
        assertThat(events.get(7).details())
                .containsEntry("syndrome", "DROP_NO_ROUTE")
                .containsEntry("length", 34L);
        assertThat(events.get(18).message()).isEqualTo("port d is down: the peer closed the link");
        assertThat(warnings).isEmpty();
    }

    @Test
    void writesTheDocumentedRecord() {
        var event = new Event(Instant.ofEpochSecond(1), "link", "é", Map.of("n", 1));
        String json =
                "{\"time\":\"1970-01-01T00:00:01Z\",\"kind\":\"link\",\"message\":\"é\",\"n\":1}";

        assertThat(HexFormat.of().formatHex(Records.encode(event)))
                .isEqualTo(
                        "ff5542fe0001004299d84455"
                                + HexFormat.of().formatHex(json.getBytes(UTF_8)));
    }

    @Test
    void aFollowerSeesEachEventOnceAcrossPartsAndRestarts() throws IOException {
        record("first", "second");
        Playback playback = playback();
        assertThat(playback.last(1)).extracting(Event::message).containsExactly("second");
        assertThat(playback.news()).isEmpty();

        String[] many =
                IntStream.range(0, 300).mapToObj(n -> n + "x".repeat(2000)).toArray(String[]::new);
        record(many);

        assertThat(files.parts()).containsExactly(1L, 2L, 3L);
        assertThat(playback.news()).extracting(Event::message).containsExactly(many);
        assertThat(playback.news()).isEmpty();
    }

    @Test
    void removesTheOldestPartsPastItsLimit() throws IOException {
        for (int number = 1; number <= 130; number++) {
            Files.createDirectories(files.part(number));
        }

        record("new");

        assertThat(files.parts()).hasSize(128).startsWith(4L).endsWith(131L);
    }

    @Test
    void damageCostsOnlyTheRecordsThatItTouches() throws IOException {
        record("one", "two", "three");
        int at = Files.readString(files.queueFile(1), ISO_8859_1).indexOf("two");
        try (var file = new RandomAccessFile(files.queueFile(1).toFile(), "rw")) {
            file.write(new byte[1000]);
            file.seek(at);
            file.write('T');
        }

        record("four");

        assertThat(messages()).containsExactly("one", "three", "four");
        assertThat(warnings).singleElement().asString().endsWith("skipped 1 record(s), damaged");
    }

    @Test
    void skipsRecordsOfAnotherVersionAndSaysSo() throws IOException {
        byte[] record = Records.encode(event("new"));
        record[5] = 2;
        Files.createDirectories(files.part(1));
        Files.write(files.queueFile(1), record);

        assertThat(messages()).isEmpty();
        assertThat(warnings).singleElement().asString().contains("of another version");
    }

    @Test
    void pausesOnAFullDiskAndThenWritesWhatItHeld() throws IOException {
        var isFull = new AtomicBoolean(true);
        var looks = new AtomicInteger();
        try (var recorder =
                new Recorder(files, () -> looks.incrementAndGet() > 0 && isFull.get(), PATIENCE)) {
            recorder.start();
            for (int i = 0; i < 1030; i++) {
                recorder.record(Event.now(Event.Kind.DROP, "flood"));
            }
            recorder.record(event("rare"));
            await().atMost(PATIENCE.stop()).until(() -> looks.get() > 2);
            assertThat(files.directory()).doesNotExist();

            isFull.set(false);
            await().atMost(PATIENCE.stop())
                    .ignoreExceptions()
                    .until(() -> messages().size() == 1026);
        }

        assertThat(messages())
                .endsWith(
                        "flood",
                        "rare",
                        "recording resumed after a pause (the disk has under 4 MiB free); 6 events"
                                + " were lost");
    }

    @Test
    void beginsAgainWhenItsFilesAreRemoved() throws IOException {
        try (var recorder = new Recorder(files, () -> false, PATIENCE)) {
            recorder.start();
            recorder.record(event("before"));
            await().atMost(PATIENCE.stop()).ignoreExceptions().until(() -> messages().size() == 1);
            Disk.deleteTree(files.directory());
            recorder.record(event("after"));
        }

        assertThat(messages()).containsExactly("after");
        assertThat(files.parts()).containsExactly(2L);
    }

    private void record(String... messages) {
        try (var recorder = new Recorder(files, () -> false, PATIENCE)) {
            recorder.start();
            List.of(messages).forEach(message -> recorder.record(event(message)));
        }
    }

    private static Event event(String message) {
        return Event.now(Event.Kind.LINK, message);
    }

    private Playback playback() {
        return new Playback(files, _ -> true, warnings::add);
    }

    private List<String> messages() throws IOException {
        return playback().last(10_000).stream().map(Event::message).toList();
    }
}
