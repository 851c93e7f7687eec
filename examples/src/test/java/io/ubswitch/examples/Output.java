package io.ubswitch.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** What an example prints. */
final class Output {
    interface Main {
        void run(String[] args) throws Exception;
    }

    private Output() {}

    static List<String> linesOf(Main main, String... args) throws Exception {
        PrintStream original = System.out;
        var printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            main.run(args);
        } finally {
            System.setOut(original);
        }
        return printed.toString(UTF_8).lines().toList();
    }
}
