package io.ubswitch.daemon.journal;

import java.time.Instant;
import java.util.List;

/**
 * One change of the running config, as history tells it.
 *
 * @param user who asked for it
 * @param action what made it: "edit", "apply", "rollback to 3"
 * @param comment empty if none was given
 * @param changes how many items it changed
 * @param diff a line for each of the first of those
 */
public record Commit(
        long number,
        Instant time,
        String user,
        String action,
        String comment,
        int changes,
        List<String> diff) {}
