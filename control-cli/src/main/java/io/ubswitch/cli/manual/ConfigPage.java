package io.ubswitch.cli.manual;

import io.ubswitch.config.Key;
import io.ubswitch.config.Keys;
import java.util.List;

/** The man page of the config file. */
final class ConfigPage {
    static final String EXAMPLE =
            """
            name: sw1
            cna: 0x000100
            ports:
              - name: a
                listen: 127.0.0.1:9000
                peer: 127.0.0.1:9001
                npi: [1, 7]
                weights: {0: 1, 1: 4}
            routes:
              - to: 0x000202
                via: [a]
            """;

    private ConfigPage() {}

    static Roff of(Roff.Edition edition) {
        var page = new Roff("ubswitch.yaml", 5, "the config file of ubswitchd", edition);
        page.heading("Description");
        page.paragraph(
                "The file is YAML, describes one switch, and needs only a name. Keys ignore letter"
                        + " case. A relative path starts at the file's directory. 'ubswitch config"
                        + " check FILE' lists all faults with their lines.");
        page.heading("Keys read at start");
        keys(page, Keys.AT_START);
        page.heading("Keys that can change at run time");
        keys(page, Keys.SWITCH);
        page.heading("Ports");
        page.paragraph("'ports' is a list. Each entry has a 'name', and any of these keys.");
        for (Keys.Group group : Keys.PORT_GROUPS) {
            page.subheading(group.heading());
            keys(page, group.keys());
        }
        page.subheading("Under faults");
        keys(page, Keys.FAULTS);
        page.heading("Routes");
        page.paragraph("'routes' is a list. Several entries for one 'to' give different costs.");
        keys(page, Keys.ROUTE);
        page.heading("Examples");
        page.verbatim(EXAMPLE.lines().toList());
        return page;
    }

    private static void keys(Roff page, List<Key> keys) {
        for (Key key : keys) {
            String value =
                    switch (key.shape()) {
                        case VALUE, PATH -> key.label();
                        case LIST -> "[" + key.label().replace(",", ", ") + "]";
                        case PAIRS -> "{" + key.label().replace(",", ", ").replace(":", ": ") + "}";
                    };
            page.item(key.name() + ":", value, key.description());
        }
    }
}
