package io.ubswitch.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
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
        Map<Destination, List<Route>> file = table(oldFile);
        Map<Destination, List<Route>> routes = table(running);

        ConfigMerge merge = ConfigMerge.of(file, config("abc", newFile), routes);
        RouteEdits.apply(merge.runningChanges(), routes);
        RouteEdits.apply(merge.fileChanges(), file);

        assertThat(routes).isEqualTo(table(result));
        assertThat(file).isEqualTo(table(newFile));
        if (warning == null) {
            assertThat(merge.warnings()).isEmpty();
        } else {
            assertThat(merge.warnings()).isNotEmpty().allMatch(text -> text.contains(warning));
        }
    }

    private static Map<Destination, List<Route>> table(String routes) throws ConfigException {
        return Route.byDestination(config("abcd", routes).routes());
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
