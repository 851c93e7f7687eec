package io.ubswitch.cli.doctor;

import io.ubswitch.daemon.json.Json;
import java.util.Locale;
import java.util.Map;

/**
 * One result of a check.
 *
 * @param fix empty if all is well
 */
record Finding(Check check, Level level, String message, String fix) {
    /** What was looked at. */
    enum Check {
        BUFFERS,
        OFFLOADS,
        CPUS,
        SHM,
        DISK;

        Finding ok(String message) {
            return new Finding(this, Level.OK, message, "");
        }

        Finding warning(String message, String fix) {
            return new Finding(this, Level.WARNING, message, fix);
        }

        Finding problem(String message, String fix) {
            return new Finding(this, Level.PROBLEM, message, fix);
        }
    }

    /**
     * With a warning the switch works, but not at its best. With a problem, some of it does not.
     */
    enum Level {
        OK,
        WARNING,
        PROBLEM
    }

    static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    Map<String, Object> toJson() {
        Map<String, Object> json =
                Json.object("check", label(check), "result", label(level), "message", message);
        if (!fix.isEmpty()) {
            json.put("fix", fix);
        }
        return json;
    }
}
