package io.ubswitch.daemon.control;

import io.ubswitch.config.Fault;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.status.Syndromes;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command was refused or failed. The message names the value and the fix, for the user. */
public class CommandException extends IOException {
    private static final long serialVersionUID = 1;

    private final Syndrome syndrome;
    private transient List<Fault> faults = List.of();

    public CommandException(Syndrome syndrome, String message) {
        this(syndrome, message, null);
    }

    public CommandException(
            Syndrome syndrome, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.syndrome = syndrome;
    }

    /** The failure itself if it has a syndrome, and otherwise its message under this one. */
    public static CommandException of(Exception failure, Syndrome otherwise) {
        return failure instanceof CommandException known
                ? known
                : new CommandException(otherwise, failure.getMessage(), failure);
    }

    /** A daemon of another version may give no syndrome, or one that this version lacks. */
    public static CommandException fromJson(JsonObject reply) {
        String code = reply.has("code") ? reply.text("code") : "";
        List<Fault> faults = new ArrayList<>();
        for (JsonObject fault :
                reply.has("faults") ? reply.objects("faults") : List.<JsonObject>of()) {
            faults.add(new Fault((int) fault.number("line"), fault.text("message")));
        }
        return new CommandException(
                        Arrays.stream(Syndrome.values())
                                .filter(entry -> entry.codeText().equals(code))
                                .findFirst()
                                .orElse(Syndrome.COMMAND_FAILED),
                        reply.text("error"))
                .withFaults(faults);
    }

    /** Each one's line is that of a file, or an edit's place in its list. */
    public CommandException withFaults(List<Fault> found) {
        faults = List.copyOf(found);
        return this;
    }

    /** Empty unless a file or a list of edits was refused. */
    public List<Fault> faults() {
        return faults;
    }

    public Syndrome syndrome() {
        return syndrome;
    }

    /** As the control socket and {@code --json} give it. */
    public Map<String, Object> toJson() {
        Map<String, Object> json = Json.object("error", String.valueOf(getMessage()));
        json.putAll(Syndromes.toJson(syndrome));
        if (!faults.isEmpty()) {
            json.put("faults", toJson(faults));
        }
        return json;
    }

    public static List<Map<String, Object>> toJson(List<Fault> faults) {
        return faults.stream()
                .map(fault -> Json.object("line", fault.line(), "message", fault.message()))
                .toList();
    }
}
