package io.ubswitch.cli;

import java.io.PrintWriter;
import java.io.StringWriter;

/** What a command did in this JVM. */
public record Result(int status, String out, String err) {
    public static Result execute(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status =
                Main.commandLine()
                        .setOut(new PrintWriter(out))
                        .setErr(new PrintWriter(err))
                        .execute(args);
        return new Result(status, out.toString(), err.toString());
    }
}
