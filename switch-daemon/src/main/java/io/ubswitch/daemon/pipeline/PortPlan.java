package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.PortConfig;
import org.jspecify.annotations.Nullable;

/**
 * A port as it is to be after a step of a change.
 *
 * @param open null for a port with no link
 */
record PortPlan(PortConfig config, int number, @Nullable OpenPort open) {

    static PortPlan unchanged(PortEntry entry) {
        return new PortPlan(entry.config(), entry.port().index(), entry.open());
    }

    PortPlan with(@Nullable OpenPort newOpen) {
        return new PortPlan(config, number, newOpen);
    }
}
