package io.ubswitch.perf.compare;

import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static java.util.Objects.requireNonNullElse;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A file for {@code ubperf compare --from}. Only an {@link IOException} may be thrown. What is
 * accepted can be summed up and drawn, and survives a round trip.
 */
public final class ResultsFuzz implements FuzzTarget {
    private final Path file;

    public ResultsFuzz(Path scratch) {
        file = scratch.resolve("results.json");
    }

    @Override
    public List<byte[]> seeds() {
        return Inputs.texts(line(Rows.ALL.getFirst()), line(Rows.named("messages").orElseThrow()));
    }

    private static String line(Row row) {
        Goal goal = row.goals().getFirst();
        return """
        {"version":1,"row":"%s","machine":"m","turn_s":1,"failed":false,"versions":{"%s":"1.0"},"absent":{},\
        "rounds":[{"steal":0.01,"kept":true,"samples":{"%s":{"%s":3e2,"%s":1},"%2$s":{"%4$s":2e1}}}]}
        """
                .formatted(
                        row.name(),
                        requireNonNullElse(goal.peer(), Entrant.OWN_RELAY).key(),
                        Entrant.UBSWITCH.key(),
                        goal.metric().key(),
                        Metric.LOST.key());
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.write(file, input);
        List<RowResult> results;
        try {
            results = ResultJson.read(file);
        } catch (IOException _) {
            return false;
        }
        Summary.of(results);
        for (RowResult result : results) {
            for (RatioChart.Kind kind : RatioChart.Kind.values()) {
                RatioChart.draw(kind, result.comparisons());
            }
            String line = ResultJson.write(result);
            checkEqual(
                    line,
                    ResultJson.write(ResultJson.parse(line)),
                    "a result survives a round trip");
        }
        return true;
    }
}
