package io.ubswitch.perf.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.annotations.Benchmark;

@Tag("long")
class JmhTest {
    /** Each benchmark checks that its frames arrived, and fails the run if they did not. */
    @Test
    void everyBenchmarkRunsAndReportsItsAllocation(@TempDir Path directory) throws Exception {
        Path results = directory.resolve("results.csv");
        Path log = directory.resolve("log");
        String[] once = {
            "-f", "0", "-wi", "0", "-i", "1", "-r", "20ms", "-rf", "csv", "-rff", results.toString()
        };

        int status =
                Jmh.prepare(directory, once)
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start()
                        .waitFor();

        assertThat(Files.readAllLines(log)).noneMatch(line -> line.contains("Exception"));
        assertThat(status).isZero();
        List<String> rows =
                Jmh.BENCHMARKS.stream()
                        .flatMap(type -> Stream.of(type.getMethods()))
                        .filter(method -> method.isAnnotationPresent(Benchmark.class))
                        .map(
                                method ->
                                        method.getDeclaringClass().getName()
                                                + "."
                                                + method.getName()
                                                + ":gc.alloc.rate.norm")
                        .toList();
        assertThat(Files.readString(results)).contains(rows);
    }
}
