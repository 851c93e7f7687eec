package io.ubswitch.perf.compare;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Processes;
import io.ubswitch.lab.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds, runs, pins and watches processes. Whatever is started belongs to a lab. */
final class Programs {
    /** Builds something around a lab, which it then owns. */
    interface Builder<T> {
        T build(Lab lab) throws IOException;
    }

    static final Program UBPERF = new Program("ubperf", "io.ubswitch.perf.Main");
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Pattern VERSION = Pattern.compile("[0-9]+(\\.[0-9]+)+");
    private static final int PIN_ATTEMPTS = 3;
    private static final long NS_PER_MS = 1_000_000;

    private Programs() {}

    static void require(String... programs) throws Contender.UnavailableException {
        for (String program : programs) {
            if (!isOnPath(program)) {
                throw new Contender.UnavailableException(program + " is not on PATH");
            }
        }
    }

    /** Opens a lab, and closes it again if the builder fails. */
    static <T> T inNewLab(Builder<T> builder) throws IOException {
        Lab lab = Lab.open();
        try {
            return builder.build(lab);
        } catch (IOException failure) {
            lab.close();
            throw failure;
        }
    }

    static List<String> join(List<String> start, String... rest) {
        return join(start, List.of(rest));
    }

    static List<String> join(List<String> start, List<String> rest) {
        return Stream.concat(start.stream(), rest.stream()).toList();
    }

    /** Runs a command that must succeed, and returns its output. */
    static String run(Lab lab, String name, List<String> command) throws IOException {
        return finish(lab.start(name, command), name, PATIENCE);
    }

    /** Waits for a child that must succeed, and returns its output. */
    static String finish(Child child, String name, Duration patience) throws IOException {
        int status = child.awaitExit(patience);
        if (status != 0) {
            String lastWords = (child.errors().isBlank() ? child.output() : child.errors()).strip();
            throw new IOException("%s ended with status %d: %s".formatted(name, status, lastWords));
        }
        return child.output();
    }

    /** The first version number that the command prints, if it can be run. */
    static Optional<String> version(Lab lab, String... command) {
        try {
            Matcher version = VERSION.matcher(run(lab, command[0], List.of(command)));
            return version.find() ? Optional.of(version.group()) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    static List<String> pinned(int cpu, List<String> command) {
        return join(List.of("taskset", "-c", Integer.toString(cpu)), command);
    }

    /** Confines all threads of a process. One that ends meanwhile makes taskset fail. */
    static void pin(long pid, List<Integer> cpus) throws IOException {
        String[] command = {"taskset", "-a", "-p", "-c", Cpus.format(cpus), Long.toString(pid)};
        for (int attempt = 0; attempt < PIN_ATTEMPTS; attempt++) {
            if (succeeds(command)) {
                return;
            }
        }
        throw new IOException("cannot pin process %d to CPU %s".formatted(pid, Cpus.format(cpus)));
    }

    static void signal(Child child, String signal) throws IOException {
        child.requireAlive();
        if (!succeeds("sh", "-c", "kill -" + signal + " " + child.pid())) {
            throw new IOException("cannot send SIG%s to process %d".formatted(signal, child.pid()));
        }
    }

    /** For commands that end at once. */
    static boolean succeeds(String... command) throws IOException {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        Process process = builder.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
        return Processes.awaitExit(process) == 0;
    }

    /** Waits until a server has its socket. To connect would use up one that serves only once. */
    static void awaitBound(Child server, String protocol, int port) throws IOException {
        Path table = Path.of("/proc/self/net", protocol);
        String hex = "%04X".formatted(port);
        Pattern unconnected = Pattern.compile(":" + hex + " 0+:0000 ");
        server.awaitReady(() -> unconnected.matcher(Files.readString(table)).find());
    }

    /** User and system time, of all threads. */
    static long cpuNs(Child child) throws IOException {
        child.requireAlive();
        return ProcessHandle.of(child.pid())
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new IOException("process " + child.pid() + " has gone"))
                .toNanos();
    }

    /** The CPU time of another JVM's compiler threads; 0 for any other program. */
    static long compilingMs(long pid) throws IOException {
        long ns = 0;
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid, "task"))) {
            for (Path thread : threads.toList()) {
                ns += compilingNs(thread);
            }
        }
        return ns / NS_PER_MS;
    }

    private static long compilingNs(Path thread) {
        try {
            return Files.readString(thread.resolve("comm")).contains("CompilerThre")
                    ? Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0])
                    : 0;
        } catch (IOException _) {
            // A JVM ends the compiler threads that it no longer needs.
            return 0;
        }
    }

    private static boolean isOnPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(directory -> Path.of(directory, program))
                .anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
    }
}
