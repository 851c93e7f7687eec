package io.ubswitch.daemon.commit;

import java.time.Duration;
import java.util.Optional;

/**
 * Who asks for a change, and on what terms.
 *
 * @param comment empty for none
 */
record Intent(String user, String comment, boolean isDryRun, Optional<Duration> confirmWithin) {
    static final Intent DAEMON = of("ubswitchd");

    static Intent of(String user) {
        return new Intent(user, "", false, Optional.empty());
    }
}
