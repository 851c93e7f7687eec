package io.ubswitch.perf.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a result was measured on. */
final class Machine {
    private Machine() {}

    static String describe(Cpus cpus) throws IOException {
        String model = field(Path.of("/proc/cpuinfo"), "model name");
        return "CPUs %s of %s, Linux %s, JDK %s"
                .formatted(
                        Cpus.format(cpus.all()),
                        model.isEmpty() ? System.getProperty("os.arch") : model,
                        System.getProperty("os.version").replaceFirst("[-+].*", ""),
                        System.getProperty("java.version"));
    }

    /** The value of the first line {@code name: value} in a file of the kernel's, or "". */
    static String field(Path file, String name) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
                .map(parts -> parts[1].strip())
                .findFirst()
                .orElse("");
    }
}
