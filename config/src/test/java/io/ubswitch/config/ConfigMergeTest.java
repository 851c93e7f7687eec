package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigMergeTest {
    /** Routes are written destination:ports:cost. The new file has ports a, b and c, but no d. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    # case | old file | running | new file | result | warning
                    first start | '' | '' | 1:a:1 | 1:a:1 |
                    a command's route stays | 1:a:1 | 1:a:1 2:b:1 | 1:a:1 3:c:1 | 1:a:1 2:b:1 3:c:1 |
                    a command's deletion stays | 1:a:1 | '' | 1:a:1 3:c:1 | 3:c:1 |
                    the file deletes | 1:a:1 | 1:a:1 2:b:1 | '' | 2:b:1 |
                    another cost is another item | 1:a:1 | 1:a:1 1:b:2 | 1:c:1 | 1:c:1 1:b:2 |
                    both made the same change | '' | 1:a:1 | 1:a:1 | 1:a:1 |
                    reordering ports is no edit | 1:ab:1 | 1:c:1 | 1:ba:1 | 1:c:1 |
                    both changed one item | 1:a:1 | 1:ab:1 | 1:c:1 | 1:c:1 | the file wins
                    the file changes what was deleted | 1:a:1 | '' | 1:c:1 | 1:c:1 | the file wins
                    the file takes a command's port | '' | 1:a:2 | 1:a:1 | 1:a:1 | the file wins
                    a port has gone | '' | 1:ad:1 2:d:1 | '' | 1:a:1 | no longer has
                    """)
    void appliesOnlyTheDifference(
            String description,
            String oldFile,
            String running,
            String newFile,
            String result,
            String warning)
            throws Exception {
        assertMerges(
                config("abcd", oldFile),
                config("abcd", running),
                config("abc", newFile),
                config("abc", result),
                warning);
    }

    /** Each config is written as the settings, a semicolon, and the ports as name and keys. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    # case | old file | running | new file | result | warning
                    a command's port stays | ;a | ;a/b | ;a/c | ;a/c/b |
                    a command's deletion stays | ;a/b | ;a | ;a/b/c | ;a/c |
                    two keys of one port | ;a | ;a rate=1mbit | ;a lanes=2 | ;a rate=1mbit lanes=2 |
                    a key that a command unset | ;a lanes=2 | ;a | ;a lanes=2 mtu=999 | ;a mtu=999 |
                    two settings | ;a | cna=1;a | adaptive=on;a | cna=1 adaptive=on;a |
                    the order that commands made | ;a/b | ;b/a | cna=1;a/b | cna=1;b/a |
                    both made the same change | ;a | ;a/b | ;a/b | ;a/b |
                    both changed one setting | cna=1; | cna=2; | cna=3; | cna=3; | cna' was changed both
                    both changed one key | ;a | ;a lanes=2 mtu=999 | ;a lanes=3 | ;a lanes=3 mtu=999 | port a 'lanes' was changed both
                    both added one port | ; | ;a lanes=2 | ;a mtu=999 | ;a mtu=999 | port a was changed both
                    the file deletes a changed port | ;a | ;a lanes=2 | ; | ; | is now absent
                    the file changes a deleted port | ;a | ; | ;a lanes=2 | ;a lanes=2 | it was absent
                    the file routes by a deleted port | ;a | ; | routes=[{to:1,via:a}];a | routes=[{to:1,via:a}];a | it was absent
                    the file takes a command's address | ; | ;a/b/c | ;d listen=98 | ;d listen=98/a/c | port b, as set by command, does not fit
                    two partitions of one port | ;a npi=[1,2] | ;a npi=[2,7] | ;a npi=[1,2,9] | ;a npi=[2,9,7] |
                    the file takes out a partition | ;a npi=[1] | ;a npi=[1,7] | ;a npi=[] | ;a npi=[7] |
                    the file filters a port that a command opened | ;a npi=[1] | ;a | ;a npi=[2] | ;a npi=[2] | port a 'npi' was changed both
                    two settings of the manager | fabric-manager=on; | fabric-manager={sweep:5s}; | fabric-manager={admit:listed}; | fabric-manager={sweep:5s,admit:listed}; |
                    both changed one of them | ; | fabric-manager={sweep:5s,admit:listed}; | fabric-manager={sweep:9s}; | fabric-manager={sweep:9s,admit:listed}; | is now {sweep: 9s, admit: listed}
                    a key that has become the default | ;a | ;a trusted=off | ;a type=raw | ;a type=raw |
                    a key that the new type lacks | ;a | ;a lanes=2 mtu=999 | ;a type=raw | ;a type=raw mtu=999 | port a 'lanes', as set by command, does not fit
                    """)
    void mergesSettingsAndPortsByKey(
            String description,
            String oldFile,
            String running,
            String newFile,
            String result,
            String warning)
            throws Exception {
        assertMerges(
                settings(oldFile), settings(running), settings(newFile), settings(result), warning);
    }

    private static SwitchConfig settings(String text) throws ConfigException {
        String[] parts = text.split(";", -1);
        var ports = new StringJoiner(", ", "[", "]");
        for (String port : parts[1].isEmpty() ? new String[0] : parts[1].split("/")) {
            String listen = port.contains("listen") ? "" : " listen=" + (int) port.charAt(0);
            ports.add("{" + pairs("peer=1" + listen + " name=" + port) + "}");
        }
        return ConfigReader.parse(
                "{ports: " + ports + ", " + pairs("name=s " + parts[0]) + "}", "f");
    }

    private static String pairs(String words) {
        return words.strip().replace(" ", ", ").replaceAll("[=:]", ": ");
    }

    private static void assertMerges(
            SwitchConfig oldFile,
            SwitchConfig running,
            SwitchConfig newFile,
            SwitchConfig result,
            String warning) {
        ConfigItems file = ConfigItems.of(oldFile);
        ConfigItems items = ConfigItems.of(running);

        ConfigMerge merge = ConfigMerge.of(file, newFile, items);
        items.apply(merge.runningChanges());
        file.apply(merge.fileChanges());

        assertThat(items).isEqualTo(ConfigItems.of(result));
        assertThat(file).isEqualTo(ConfigItems.of(newFile));
        if (warning == null) {
            assertThat(merge.warnings()).isEmpty();
        } else {
            assertThat(merge.warnings()).isNotEmpty().allMatch(text -> text.contains(warning));
        }
    }

    private static SwitchConfig config(String ports, String routes) throws ConfigException {
        var text = new StringJoiner("\n").add("name: sw").add("ports:");
        ports.chars()
                .forEach(
                        port ->
                                text.add(
                                        "- {name: %c, listen: %d, peer: 1}".formatted(port, port)));
        text.add("routes:");
        for (String route : routes.isEmpty() ? new String[0] : routes.split(" ")) {
            String[] parts = route.split(":");
            text.add(
                    "- {to: %s, via: %s, cost: %s}"
                            .formatted(parts[0], List.of(parts[1].split("")), parts[2]));
        }
        return ConfigReader.parse(text.toString(), "f");
    }
}
