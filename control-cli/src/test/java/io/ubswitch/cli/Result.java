package io.ubswitch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** What a command did in this JVM. */
public record Result(int status, String out, String err) {
    public static Result execute(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status =
                Main.commandLine(List.of(args))
                        .setOut(new PrintWriter(out))
                        .setErr(new PrintWriter(err))
                        .execute(args);
        return new Result(status, out.toString(), err.toString());
    }

    List<JsonObject> objects() {
        return out.lines().map(line -> Json.parse(line.getBytes(UTF_8))).toList();
    }

    String withoutTimes() {
        return out.replaceAll("[0-9]+\\.[0-9]{3}", "T")
                .replaceAll("time [0-9]+ms", "time T")
                .replaceAll(" +", " ");
    }
}
