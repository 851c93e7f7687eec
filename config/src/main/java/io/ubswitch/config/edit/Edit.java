package io.ubswitch.config.edit;

import java.util.List;
import java.util.Map;

/**
 * One change that a command asks for. Values are text as it was typed, under the config file's
 * keys; {@link Editor} checks them. A list is written {@code 1,7}, and pairs {@code 0:1,1:4}.
 */
public sealed interface Edit {
    /** With {@code mayExist}, a port of this name gets these values and keeps its others. */
    record AddPort(String name, Map<String, String> values, boolean mayExist) implements Edit {}

    /** Keys in {@code unset} go back to their defaults. */
    record SetPort(String name, Map<String, String> values, List<String> unset, boolean ifExists)
            implements Edit {}

    /** Without {@code withRoutes}, no route may be left that uses the port. */
    record DeletePort(String name, boolean withRoutes, boolean ifExists) implements Edit {}

    record AddPartition(String npi, List<String> ports, boolean mayExist) implements Edit {}

    /** No ports means all that are in the partition. */
    record DeletePartition(String npi, List<String> ports, boolean ifExists) implements Edit {}

    /** The values are {@code cost} and {@code weight}, where they are given. */
    record AddRoute(String to, List<String> via, Map<String, String> values, boolean mayExist)
            implements Edit {
        public AddRoute(String to, List<String> via) {
            this(to, via, Map.of(), false);
        }
    }

    /** No ports means the whole route. */
    record DeleteRoute(String to, List<String> via, boolean ifExists) implements Edit {}

    /** Keys in {@code unset} go back to their defaults. */
    record SetSwitch(Map<String, String> values, List<String> unset) implements Edit {}
}
