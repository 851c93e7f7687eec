package io.ubswitch.perf;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code ubperf} did when it was run in this JVM. */
public record Invocation(int status, String out, String err) {
    public static Invocation of(String commandLine) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status =
                Main.commandLine()
                        .setOut(new PrintWriter(out))
                        .setErr(new PrintWriter(err))
                        .execute(commandLine.strip().split(" +"));
        return new Invocation(status, out.toString(), err.toString());
    }

    public List<JsonNode> rows() {
        return out.lines().map(JsonMapper.shared()::readTree).toList();
    }
}
