package io.ubswitch.cli.endpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.endpoint.inspect.InspectionServer;
import io.ubswitch.endpoint.inspect.Report;
import io.ubswitch.endpoint.inspect.SocketDirectory;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Asks the endpoints whose sockets are in one directory. */
record EndpointClient(Path directory, Duration patience) {
    private static final int MAX_REPLY_BYTES = 256 << 20;

    /** The names of the sockets, some of which dead endpoints may have left. */
    List<String> names() throws CommandException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(SocketDirectory.SUFFIX))
                    .map(name -> name.substring(0, name.length() - SocketDirectory.SUFFIX.length()))
                    .filter(Answer::isName)
                    .sorted()
                    .toList();
        } catch (NoSuchFileException _) {
            return List.of();
        } catch (IOException e) {
            throw new CommandException(
                    Syndrome.INPUT_FAILED,
                    "cannot list the endpoints in %s: %s; give their directory, and run as their user"
                            .formatted(directory, FileErrors.reason(e)),
                    e);
        }
    }

    List<Answer> summaries() throws IOException {
        return ask(names(), InspectionServer.SUMMARY);
    }

    /** Asks all at once, so that the silent ones cost one wait. Dead endpoints are left out. */
    List<Answer> ask(List<String> names, String request) throws InterruptedIOException {
        List<Callable<Optional<Answer>>> questions = new ArrayList<>();
        names.forEach(name -> questions.add(() -> askOne(name, request)));
        // Virtual threads would leave a poller in native code, for which the JVM's exit waits 0.3
        // s.
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Optional<Answer>>> replies =
                    threads.invokeAll(questions, patience.toNanos(), TimeUnit.NANOSECONDS);
            List<Answer> answers = new ArrayList<>();
            for (int i = 0; i < names.size(); i++) {
                if (replies.get(i).isCancelled()) {
                    answers.add(
                            Answer.failed(
                                    names.get(i),
                                    "it did not answer in time; is its process stopped?"));
                } else {
                    replies.get(i).resultNow().ifPresent(answers::add);
                }
            }
            return answers;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private Optional<Answer> askOne(String name, String request) {
        Path socket = directory.resolve(name + SocketDirectory.SUFFIX);
        try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.write(ByteBuffer.wrap((request + "\n").getBytes(US_ASCII)));
            byte[] reply = Channels.newInputStream(channel).readNBytes(MAX_REPLY_BYTES);
            return Optional.of(read(name, reply));
        } catch (IOException e) {
            return e instanceof ConnectException || Files.notExists(socket)
                    ? Optional.empty()
                    : Optional.of(Answer.failed(name, "%s: %s".formatted(socket, e.getMessage())));
        }
    }

    static Answer read(String name, byte[] reply) {
        try {
            JsonObject report = Json.parse(reply);
            if (report.number("format") != Report.FORMAT) {
                return Answer.failed(
                        name,
                        "it answers in format %d, not %d; use the ubswitch of its library's version"
                                .formatted(report.number("format"), Report.FORMAT));
            }
            return new Answer(name, report);
        } catch (Json.MalformedException e) {
            return Answer.failed(name, "its answer cannot be read: " + e.getMessage());
        }
    }
}
