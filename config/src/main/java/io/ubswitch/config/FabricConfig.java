package io.ubswitch.config;

import java.util.Optional;

/**
 * A switch's part in a managed fabric.
 *
 * @param guid 32 hexadecimal digits; absent for the one that follows from the switch's name
 * @param manager absent unless the daemon runs a fabric manager
 */
public record FabricConfig(Optional<String> guid, Optional<ManagerConfig> manager) {
    public static final FabricConfig DEFAULT = new FabricConfig(Optional.empty(), Optional.empty());
}
