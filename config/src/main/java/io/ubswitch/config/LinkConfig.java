package io.ubswitch.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * A port's side of the link protocol.
 *
 * @param lanes how many VLs it offers
 * @param sharesCredits whether its lanes send from one pool of credit
 * @param timeout the silence after which the link is down
 * @param failover how long a busy link may go unanswered before routes avoid it; absent for never
 * @param keyFile holds the pre-shared key; absent for a link in the clear
 */
public record LinkConfig(
        int lanes,
        boolean sharesCredits,
        Duration timeout,
        Optional<Duration> failover,
        Optional<Path> keyFile) {
    public static final int MAX_LANES = 16;
    public static final LinkConfig DEFAULT =
            new LinkConfig(
                    MAX_LANES,
                    false,
                    Duration.ofSeconds(3),
                    Optional.of(Duration.ofMillis(60)),
                    Optional.empty());
}
