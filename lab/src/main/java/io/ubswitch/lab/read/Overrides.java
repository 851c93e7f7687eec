package io.ubswitch.lab.read;

import io.ubswitch.lab.plan.Settings;
import io.ubswitch.lab.plan.Workload;
import java.util.Optional;

/**
 * What a command line changes in a lab.
 *
 * @param bitsPerSecond of every link, like the delay
 * @param pattern takes the place of the lab's own workload
 * @param bytes the size of the pattern, or of every listed task
 */
public record Overrides(
        Optional<Long> bitsPerSecond,
        Optional<Long> delayNs,
        Optional<Workload.Pattern> pattern,
        Optional<Long> bytes,
        Settings settings) {
    public static final Overrides NONE =
            new Overrides(
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty(),
                    Settings.USUAL);
}
