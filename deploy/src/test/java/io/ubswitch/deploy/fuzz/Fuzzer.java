package io.ubswitch.deploy.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code .ci/fuzz} runs. Jazzer finds the two methods by name, so nothing here needs it. */
public final class Fuzzer {
    private static FuzzTarget target;

    private Fuzzer() {}

    /** Lists the targets. */
    public static void main(String[] arguments) {
        Targets.ALL.keySet().forEach(System.out::println);
    }

    /** Takes a target's name and its directory, and adds the seeds to the corpus there. */
    public static void fuzzerInitialize(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[1]);
        target = Targets.ALL.get(arguments[0]).open(directory.resolve("scratch"));
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(directory.resolve("corpus/seed-" + i), seeds.get(i));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        target.accepts(input);
    }

    public static void fuzzerTearDown() throws IOException {
        target.close();
    }
}
