package io.ubswitch.cli.manual;

import java.util.List;
import java.util.Locale;

/** One man page, in the macros of man(7). Whatever text it is given stays text. */
final class Roff {
    private final String name;
    private final int section;
    private final StringBuilder source = new StringBuilder();

    Roff(String name, int section, String summary, Edition edition) {
        this.name = name;
        this.section = section;
        line(
                ".TH \"%s\" %d %s \"ubswitch %s\""
                        .formatted(
                                escape(name.toUpperCase(Locale.ROOT)),
                                section,
                                edition.date(),
                                edition.version()));
        // An option that is hyphenated across two lines cannot be searched for.
        line(".nh");
        line(".ad l");
        heading("Name");
        line(name + " \\- " + escape(summary));
    }

    /** What the foot of each page says. */
    record Edition(String version, String date) {}

    String fileName() {
        return "man" + section + "/" + name + "." + section;
    }

    String reference() {
        return name + "(" + section + ")";
    }

    void heading(String title) {
        line(".SH \"" + escape(title.toUpperCase(Locale.ROOT)) + "\"");
    }

    void subheading(String title) {
        line(".SS \"" + escape(title) + "\"");
    }

    void paragraph(String text) {
        line(".PP");
        line(escape(text));
    }

    /** A term in bold, its argument in italics, and what it means. */
    void item(String term, String argument, String meaning) {
        line(".TP");
        line(
                "\\fB"
                        + escape(term)
                        + "\\fR"
                        + (argument.isEmpty() ? "" : " \\fI" + escape(argument) + "\\fR"));
        line(escape(meaning));
    }

    void verbatim(List<String> lines) {
        line(".PP");
        line(".nf");
        lines.forEach(text -> line(escape(text)));
        line(".fi");
    }

    private void line(String roff) {
        source.append(roff).append('\n');
    }

    /** Hyphens and quotes stay ASCII, so that an example can be pasted into a shell. */
    static String escape(String text) {
        var roff = new StringBuilder(text.isEmpty() || text.startsWith(".") ? "\\&" : "");
        text.codePoints()
                .forEach(
                        c ->
                                roff.append(
                                        switch (c) {
                                            case '\\' -> "\\e";
                                            case '-' -> "\\-";
                                            case '\'' -> "\\(aq";
                                            case '"' -> "\\(dq";
                                            case '`' -> "\\(ga";
                                            case '~' -> "\\(ti";
                                            case '^' -> "\\(ha";
                                            case '\n' -> " ";
                                            default ->
                                                    c < 0x80
                                                            ? Character.toString(c)
                                                            : "\\[u%04X]".formatted(c);
                                        }));
        return roff.toString();
    }

    @Override
    public String toString() {
        return source.toString();
    }
}
