package io.ubswitch.cli;

import io.ubswitch.config.edit.Edit;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The port that a command changes. */
final class NamedPort {
    @Parameters(index = "0", paramLabel = "PORT", description = "The port's name.")
    private String name = "";

    @Mixin private IfExists ifExists;

    String name() {
        return name.strip();
    }

    Edit set(Map<String, String> values) {
        return new Edit.SetPort(name, values, List.of(), ifExists.isGiven());
    }

    Edit unset(List<String> keys) {
        return new Edit.SetPort(name, Map.of(), keys, ifExists.isGiven());
    }

    Edit delete(boolean withRoutes) {
        return new Edit.DeletePort(name, withRoutes, ifExists.isGiven());
    }
}
