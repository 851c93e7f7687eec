package io.ubswitch.perf.compare;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.config.FileErrors;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** A {@link RowResult} as one line of JSON. docs/compare.md describes the format. */
final class ResultJson {
    private static final int VERSION = 1;
    private static final int MAX_FILE_MIB = 64;

    private ResultJson() {}

    static String write(RowResult result) {
        Map<String, Object> line =
                Json.object(
                        "version", VERSION,
                        "row", result.row().name(),
                        "machine", result.machine(),
                        "turn_s", result.turnSeconds(),
                        "failed", result.hasFailed(),
                        "disturbed", result.isDisturbed(),
                        "versions", byKey(result.versions()),
                        "absent", byKey(result.absences()),
                        "comparisons", result.comparisons().stream().map(ResultJson::of).toList(),
                        "rounds", result.rounds().stream().map(ResultJson::of).toList());
        return new String(Json.toBytes(line), UTF_8);
    }

    /** Reads what {@code --json} printed. The comparisons are worked out again from the rounds. */
    static List<RowResult> read(Path file) throws IOException {
        List<String> lines = text(file).lines().toList();
        List<RowResult> results = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            try {
                if (!lines.get(index).isBlank()) {
                    results.add(parse(lines.get(index)));
                }
            } catch (Json.MalformedException wrong) {
                throw new IOException(
                        "%s:%d: %s; each line must be an object as compare --json prints it"
                                .formatted(file, index + 1, wrong.getMessage()),
                        wrong);
            }
        }
        if (results.isEmpty()) {
            throw new IOException(file + " holds no results; save some with compare --json");
        }
        return results;
    }

    static RowResult parse(String line) {
        JsonObject object = Json.parse(line.getBytes(UTF_8));
        if (object.number("version") != VERSION) {
            throw new Json.MalformedException(
                    "this ubperf reads version " + VERSION + ", not " + object.number("version"));
        }
        String name = object.text("row");
        return new RowResult(
                Rows.named(name)
                        .orElseThrow(
                                () ->
                                        new Json.MalformedException(
                                                Values.quote(name) + " is no row")),
                object.text("machine"),
                amount(object, "turn_s"),
                byEntrant(object.object("versions"), JsonObject::text),
                byEntrant(object.object("absent"), JsonObject::text),
                object.flag("failed"),
                object.objects("rounds").stream().map(ResultJson::round).toList());
    }

    private static String text(Path file) throws IOException {
        int most = MAX_FILE_MIB << 20;
        byte[] bytes;
        try (var in = Files.newInputStream(file)) {
            bytes = in.readNBytes(most + 1);
        } catch (IOException failure) {
            throw new IOException(
                    "cannot read " + file + ": " + FileErrors.reason(failure), failure);
        }
        if (bytes.length > most) {
            throw new IOException(file + " is too large; the most is " + MAX_FILE_MIB + " MiB");
        }
        boolean hasUtf16Mark = bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe;
        return new String(bytes, hasUtf16Mark ? UTF_16 : UTF_8).replace("\uFEFF", "");
    }

    private static Map<String, Object> of(Comparison comparison) {
        Map<String, Object> object = Json.object("metric", comparison.goal().metric().key());
        Optional.ofNullable(comparison.peer()).ifPresent(it -> object.put("peer", it.key()));
        put(object, "ours", comparison.ours());
        put(object, "theirs", comparison.theirs());
        put(object, "ratio", comparison.ratio());
        put(object, "our_cpu_ns_per_frame", comparison.ourCpu());
        put(object, "their_cpu_ns_per_frame", comparison.theirCpu());
        if (comparison.isJudged()) {
            object.put("bound", comparison.goal().bound().name().toLowerCase(Locale.ROOT));
            object.put("target", comparison.goal().limit());
        }
        comparison.isMet().ifPresent(isMet -> object.put("met", isMet));
        return object;
    }

    private static void put(Map<String, Object> object, String key, Optional<Spread> spread) {
        spread.map(it -> Json.object("median", it.median(), "min", it.min(), "max", it.max()))
                .ifPresent(value -> object.put(key, value));
    }

    private static Map<String, Object> of(Round round) {
        Map<String, Object> samples = new TreeMap<>();
        round.samples().forEach((entrant, sample) -> samples.put(entrant.key(), of(sample)));
        return Json.object("steal", round.steal(), "kept", round.isKept(), "samples", samples);
    }

    private static Map<String, Object> of(Sample sample) {
        Map<String, Object> values = new TreeMap<>();
        sample.values().forEach((metric, value) -> values.put(metric.key(), value));
        return values;
    }

    private static Map<String, Object> byKey(Map<Entrant, String> texts) {
        Map<String, Object> object = new TreeMap<>();
        texts.forEach((entrant, text) -> object.put(entrant.key(), text));
        return object;
    }

    private static <T> Map<Entrant, T> byEntrant(
            JsonObject object, BiFunction<JsonObject, String, T> reader) {
        Map<Entrant, T> values = new EnumMap<>(Entrant.class);
        for (Entrant entrant : Entrant.values()) {
            if (object.has(entrant.key())) {
                values.put(entrant, reader.apply(object, entrant.key()));
            }
        }
        return values;
    }

    private static Round round(JsonObject object) {
        return new Round(
                byEntrant(object.object("samples"), (samples, key) -> sample(samples.object(key))),
                amount(object, "steal"),
                object.flag("kept"));
    }

    private static Sample sample(JsonObject object) {
        Map<Metric, Double> values = new EnumMap<>(Metric.class);
        for (Metric metric : Metric.values()) {
            if (object.has(metric.key())) {
                values.put(metric, amount(object, metric.key()));
            }
        }
        return new Sample(values);
    }

    private static double amount(JsonObject object, String key) {
        if (object.members().get(key) instanceof Number number
                && number.doubleValue() >= 0
                && number.doubleValue() <= Long.MAX_VALUE) {
            return number.doubleValue();
        }
        throw new Json.MalformedException("'" + key + "' must hold a number from 0 to 2^63");
    }
}
