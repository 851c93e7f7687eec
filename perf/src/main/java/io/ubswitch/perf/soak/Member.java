package io.ubswitch.perf.soak;

import static java.util.Objects.requireNonNull;

import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import io.ubswitch.perf.soak.load.Line;
import io.ubswitch.perf.soak.load.News;
import io.ubswitch.perf.soak.load.Order;
import io.ubswitch.perf.soak.load.Violation;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A process of the soak, through all its lives. */
final class Member {
    private static final String WATCHED = "io.ubswitch.perf.soak.load.Watched";
    private static final int KEPT_LINES = 30;
    private static final int KEPT_FRAMES = 12;

    private final Lab lab;
    private final String name;
    private final String launcher;
    private final List<String> program;
    private final Tally tally;
    private int life = -1;
    private @Nullable Child child;
    private @Nullable Thread listener;
    private boolean isKilled;
    private volatile @Nullable Line line;
    private volatile News.@Nullable Standing standing;
    private volatile News.@Nullable Heap heap;

    /**
     * @param launcher the command whose JVM flags it gets
     * @param program a main class and its arguments; empty for a worker
     */
    Member(Lab lab, String name, String launcher, List<String> program, Tally tally) {
        this.lab = lab;
        this.name = name;
        this.launcher = launcher;
        this.program = program;
        this.tally = tally;
    }

    String name() {
        return name;
    }

    int life() {
        return life;
    }

    Child child() {
        return requireNonNull(child);
    }

    /**
     * Does not wait for it. The greeting is its first order.
     *
     * @param wrapper a command that ends by executing its arguments, or none
     */
    void start(List<String> wrapper, List<Order> greeting) throws IOException {
        life++;
        Path socket = lab.directory().resolve(name + ".sock");
        Files.deleteIfExists(socket);
        var server =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                        .bind(UnixDomainSocketAddress.of(socket));
        listener =
                Thread.ofPlatform()
                        .name("soak-" + name)
                        .daemon()
                        .start(() -> listen(server, greeting));
        List<String> arguments = new ArrayList<>(List.of(socket.toString()));
        arguments.addAll(program);
        List<String> command = new ArrayList<>(new Program(launcher, WATCHED).command(arguments));
        // With all of the heap resident, the rest of the resident memory is native.
        command.add(1, "-XX:+AlwaysPreTouch");
        // The serial collector would leave some garbage in place, which then counts as live.
        command.add(1, "-XX:MarkSweepDeadRatio=0");
        // A JVM that is killed would leave its file of counters in /tmp.
        command.add(1, "-XX:+PerfDisableSharedMem");
        // Ctrl-C must reach only the supervisor, which would take this one's end for a crash.
        command.addFirst("setsid");
        command.addAll(1, wrapper);
        child = lab.start(name, command);
        isKilled = false;
    }

    void kill() throws InterruptedException {
        isKilled = true;
        child().kill();
        if (line != null) {
            requireNonNull(listener).join();
        }
        line = null;
        standing = null;
    }

    void signal(String signal) throws IOException, InterruptedException {
        requireAlive();
        var kill = new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + child().pid());
        if (kill.start().waitFor() != 0) {
            throw new IOException("cannot send SIG" + signal + " to " + name);
        }
    }

    /** Throws if it has ended without being killed. */
    void requireAlive() throws IOException {
        if (child != null && !isKilled && !child.isAlive()) {
            int status = child.awaitExit(Duration.ZERO);
            throw new IOException(
                    "%s ended with status %d\n    %s"
                            .formatted(name, status, String.join("\n    ", lastWords())));
        }
    }

    boolean isListening() {
        return line != null;
    }

    void tell(Order order) throws IOException {
        requireNonNull(line).send(order);
    }

    /** A worker's latest, if it has attached in this life. */
    Optional<News.Standing> standing() {
        return Optional.ofNullable(standing);
    }

    void askForHeap() throws IOException {
        heap = null;
        tell(new Order.Measure());
    }

    Optional<News.Heap> heap() {
        return Optional.ofNullable(heap);
    }

    /** The end of this life's standard error, with only the top of each stack trace. */
    List<String> lastWords() throws IOException {
        List<String> lines = new ArrayList<>();
        int frames = 0;
        for (String text : child().errors().lines().toList()) {
            frames = text.startsWith("\tat ") ? frames + 1 : 0;
            if (frames <= KEPT_FRAMES) {
                lines.add(text);
            }
        }
        return lines.subList(Math.max(0, lines.size() - KEPT_LINES), lines.size());
    }

    private void listen(ServerSocketChannel server, List<Order> greeting) {
        try (server;
                var accepted = new Line(server.accept())) {
            for (Order order : greeting) {
                accepted.send(order);
            }
            line = accepted;
            while (true) {
                switch (accepted.receive(News.class)) {
                    case News.Heap measured -> heap = measured;
                    case News.Standing latest -> standing = latest;
                    case News.Done done -> tally.add(name, done);
                    case News.Violated(Violation found) ->
                            tally.add(found.check().violated("%s: %s", name, found.detail()));
                }
            }
        } catch (IOException _) {
            // The process has ended, and the supervisor sees for itself whether it should have.
        }
    }
}
