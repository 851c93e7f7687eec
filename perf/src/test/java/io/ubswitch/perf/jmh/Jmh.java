package io.ubswitch.perf.jmh;

import io.ubswitch.forwarding.StageBenchmark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.generators.BenchmarkProcessor;

/**
 * Runs the benchmarks with the daemon's JVM flags and the allocation profiler; the arguments are
 * JMH's. Their harness is generated here, so that an ordinary build does not pay for it.
 */
public final class Jmh {
    static final List<Class<?>> BENCHMARKS =
            List.of(
                    LinkBenchmark.class,
                    ParseBenchmark.class,
                    StageBenchmark.class,
                    SwitchBenchmark.class,
                    ThreadsBenchmark.class,
                    EndpointBenchmark.class);

    private static final Path HOME = Path.of(System.getProperty("ubswitch.home"));
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Jmh() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path harness = Files.createDirectories(HOME.resolve("perf/target/jmh"));
        System.exit(prepare(harness, arguments).inheritIO().start().waitFor());
    }

    static ProcessBuilder prepare(Path harness, String... arguments) {
        generate(harness);
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "@bin/lib/common.args",
                                "@bin/lib/ubswitchd.args",
                                "-Djmh.ignoreLock=true",
                                "-cp",
                                harness + File.pathSeparator + CLASS_PATH,
                                Main.class.getName(),
                                "-prof",
                                "gc",
                                "-foe",
                                "true"));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(HOME.toFile());
    }

    private static void generate(Path harness) {
        Stream<String> options =
                Stream.of(
                        "-cp",
                        CLASS_PATH,
                        "-d",
                        harness.toString(),
                        "-processor",
                        BenchmarkProcessor.class.getName());
        String[] arguments =
                Stream.concat(options, BENCHMARKS.stream().map(Class::getName))
                        .toArray(String[]::new);
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
            throw new IllegalStateException("the benchmarks' harness does not compile");
        }
    }
}
