package io.ubswitch.fabric.picture;

import java.util.Locale;

/** Builds SVG or HTML. Whatever is put into a template stays text. */
public final class Markup {
    private final StringBuilder text = new StringBuilder();

    /** Adds a line from a format, with every argument escaped that is not a number or markup. */
    public Markup add(String template, Object... arguments) {
        Object[] safe = arguments.clone();
        for (int i = 0; i < safe.length; i++) {
            if (!(safe[i] instanceof Number || safe[i] instanceof Markup)) {
                safe[i] = escape(String.valueOf(safe[i]));
            }
        }
        text.append(String.format(Locale.ROOT, template, safe)).append('\n');
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }

    /** XML has no way to write most control characters. */
    private static String escape(String plain) {
        return plain.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;")
                .replaceAll("[\\p{Cc}\\x{FFFE}\\x{FFFF}]", "?");
    }
}
