package io.ubswitch.config;

import java.util.Locale;

/** A network partition and a privilege in it (§5.3.3), written {@code 7} or {@code 7/low}. */
public record Npi(int id, boolean isLowPrivilege) {
    /** The default partition. */
    public static final Npi DEFAULT = new Npi(1, false);

    private static final int MAX_ID = 0xFF_FFFF;

    /** Partition 0 is invalid. */
    public static Npi parse(String text) {
        int slash = text.indexOf('/');
        String privilege =
                slash < 0 ? "high" : text.substring(slash + 1).strip().toLowerCase(Locale.ROOT);
        if (!privilege.equals("high") && !privilege.equals("low")) {
            throw new InvalidValueException(text, "names no privilege; write 7, 7/high or 7/low");
        }
        int id = Values.integer(slash < 0 ? text : text.substring(0, slash), 1, MAX_ID);
        return new Npi(id, privilege.equals("low"));
    }

    /** The form that {@link #parse} reads. */
    @Override
    public String toString() {
        return written().toString();
    }

    /** A number where that says it all. */
    Object written() {
        return isLowPrivilege ? id + "/low" : id;
    }
}
