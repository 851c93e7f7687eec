package io.ubswitch.cli;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Key;
import io.ubswitch.config.Keys;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Gives a command one option for each config key, so that {@code rate: X} is {@code --rate X}. */
abstract class KeyOptions implements IModelTransformer {
    private final List<Keys.Group> groups;

    private KeyOptions(List<Keys.Group> groups) {
        this.groups = groups;
    }

    static final class OfPort extends KeyOptions {
        OfPort() {
            super(Keys.PORT_GROUPS);
        }
    }

    static final class OfSwitch extends KeyOptions {
        OfSwitch() {
            super(List.of(new Keys.Group("Settings", Keys.SWITCH)));
        }
    }

    static final class OfFaults extends KeyOptions {
        OfFaults() {
            super(List.of(new Keys.Group("Faults", Keys.FAULTS)));
        }
    }

    static final class PortKeyNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Keys.PORT.stream().map(Key::name).iterator();
        }
    }

    static final class SwitchKeyNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Keys.SWITCH.stream().map(Key::name).iterator();
        }
    }

    @Override
    public CommandSpec transform(CommandSpec command) {
        for (Keys.Group group : groups) {
            ArgGroupSpec.Builder section =
                    ArgGroupSpec.builder().validate(false).heading("%n" + group.heading() + ":%n");
            group.keys().forEach(key -> section.addArg(option(key)));
            command.addArgGroup(section.build());
        }
        command.usageMessage().abbreviateSynopsis(true).sortOptions(false);
        return command;
    }

    /** For a command that shows no help: headings make each parse several times slower. */
    CommandSpec withoutHeadings(CommandSpec command) {
        groups.forEach(group -> group.keys().forEach(key -> command.addOption(option(key))));
        return command;
    }

    private static OptionSpec option(Key key) {
        return OptionSpec.builder("--" + key.name())
                .type(String.class)
                .paramLabel(key.label())
                .description(key.description().replace("%", "%%"))
                .build();
    }

    /** The values that the last parse gave these keys. */
    static Map<String, String> given(CommandSpec command, List<Key> keys) {
        Map<String, String> values = new LinkedHashMap<>();
        // An option may keep its value through later parses, so it cannot be asked.
        ParseResult parsed = command.commandLine().getParseResult();
        Map<String, String> matched = new HashMap<>();
        for (OptionSpec option : parsed.matchedOptions()) {
            String name = option.longestName();
            // Picocli checks this only outside groups.
            if (option.getValue() instanceof String text
                    && matched.put(name.substring("--".length()), text) != null) {
                throw new InvalidValueException(
                        name, "is repeated; give it once, with commas between the items of a list");
            }
        }
        for (Key key : keys) {
            String text = matched.get(key.name());
            if (text != null) {
                values.put(key.name(), key.shape() == Key.Shape.PATH ? absolute(text) : text);
            }
        }
        return values;
    }

    /** The daemon has another working directory. */
    private static String absolute(String path) {
        try {
            return path.isEmpty() || path.startsWith("~/")
                    ? path
                    : Path.of(path).toAbsolutePath().toString();
        } catch (InvalidPathException _) {
            throw new InvalidValueException(
                    path, "is not a path in this locale; use ASCII, or set LANG=C.UTF-8");
        }
    }
}
