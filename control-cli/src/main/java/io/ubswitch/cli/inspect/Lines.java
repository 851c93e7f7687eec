package io.ubswitch.cli.inspect;

import io.ubswitch.config.Values;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Pieces of the text that these commands print. */
final class Lines {
    private Lines() {}

    /** In this host's zone, to the millisecond. */
    static String time(Instant time) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT)
                .format(time.atZone(ZoneId.systemDefault()));
    }

    /** Stored text stays on its line, and cannot command a terminal. */
    static String plain(String text) {
        var shown = new StringBuilder();
        text.codePoints()
                .forEach(
                        each ->
                                shown.append(
                                        each != ' ' && Values.isInvisible(each)
                                                ? "\\u%04x".formatted(each)
                                                : Character.toString(each)));
        return shown.toString();
    }
}
