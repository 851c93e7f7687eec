package io.ubswitch.lab.up;

import io.ubswitch.config.DurableFiles;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What must be known of a lab to end it when its supervisor cannot: the file {@code lab.json}. */
record LabState(ProcessId supervisor, List<ProcessId> helpers) {
    private static final long VERSION = 1;
    private static final String FILE = "lab.json";

    /** Empty if the lab's directory is gone. */
    static Optional<LabState> read(Path directory) throws IOException {
        Path file = directory.resolve(FILE);
        try {
            JsonObject json = Json.parse(Files.readAllBytes(file));
            if (json.number("version") != VERSION) {
                throw new CommandException(
                        Syndrome.LAB_STATE_UNUSABLE,
                        "%s is of version %d, and this ubswitch reads %d; use the one that started the lab"
                                .formatted(file, json.number("version"), VERSION));
            }
            return Optional.of(
                    new LabState(
                            ProcessId.fromJson(json.object("supervisor")),
                            json.objects("helpers").stream().map(ProcessId::fromJson).toList()));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (Json.MalformedException e) {
            throw new CommandException(
                    Syndrome.LAB_STATE_UNUSABLE,
                    "%s is damaged (%s); end the lab's 'lab up' process, or remove the file if there is none"
                            .formatted(file, e.getMessage()),
                    e);
        }
    }

    void write(Path directory) throws IOException {
        Map<String, Object> json =
                Json.object(
                        "version", VERSION,
                        "supervisor", supervisor.toJson(),
                        "helpers", helpers.stream().map(ProcessId::toJson).toList());
        DurableFiles.replace(directory.resolve(FILE), Json.toBytes(json));
    }

    /** Does nothing for a process that has ended. */
    LabState withHelper(long pid) {
        return new LabState(
                supervisor, Stream.concat(ProcessId.of(pid).stream(), helpers.stream()).toList());
    }
}
