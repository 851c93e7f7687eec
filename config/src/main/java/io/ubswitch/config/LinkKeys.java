package io.ubswitch.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The keys of a port that make its {@link LinkConfig}. */
final class LinkKeys {
    static final List<String> KEYS =
            List.of("lanes", "credits", "link-timeout", "failover", "key-file");

    private static final Duration MIN_TIMEOUT = Duration.ofMillis(20);
    private static final Duration MIN_FAILOVER = Duration.ofMillis(5);
    private static final String SHARED = "shared";

    private LinkKeys() {}

    static LinkConfig read(Fields fields, Function<String, Path> path) {
        LinkConfig usual = LinkConfig.DEFAULT;
        if (fields.isBlank("key-file")) {
            fields.fault("key-file", "has no value; name the file, or remove the key");
        }
        return new LinkConfig(
                fields.value("lanes", text -> Values.integer(text, 1, LinkConfig.MAX_LANES))
                        .orElse(usual.lanes()),
                fields.value("credits", text -> Values.choice(text, "exclusive", SHARED))
                        .map(SHARED::equals)
                        .orElse(usual.sharesCredits()),
                fields.value("link-timeout", text -> Values.duration(text, MIN_TIMEOUT))
                        .orElse(usual.timeout()),
                fields.value("failover", text -> Values.durationOrOff(text, MIN_FAILOVER))
                        .orElse(usual.failover()),
                fields.value("key-file", path));
    }

    static void write(LinkConfig link, Tree tree) {
        LinkConfig usual = LinkConfig.DEFAULT;
        tree.putUnless(usual.lanes(), "lanes", link.lanes());
        if (link.sharesCredits()) {
            tree.put("credits", SHARED);
        }
        tree.putUnless(usual.timeout(), "link-timeout", link.timeout(), Values::format);
        tree.putUnless(usual.failover(), "failover", link.failover(), Values::formatOrOff);
        link.keyFile().ifPresent(file -> tree.put("key-file", file.toString()));
    }
}
