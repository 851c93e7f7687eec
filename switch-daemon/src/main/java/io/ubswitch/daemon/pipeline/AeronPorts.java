package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Medium;
import io.ubswitch.ports.AeronProvider;
import io.ubswitch.ports.AeronSettings;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens {@code aeron} ports. Nothing of Aeron is loaded before the first. */
final class AeronPorts {
    private static final Logger LOG = LoggerFactory.getLogger(AeronPorts.class);

    private AeronPorts() {}

    static Carrier open(String name, Medium.Aeron config) throws IOException {
        var settings =
                new AeronSettings(
                        config.listen().uri(),
                        config.peer().uri(),
                        config.stream(),
                        config.directory().orElse(null),
                        config.isExternal());
        return AeronProvider.load().open(settings, text -> LOG.warn("port {}: {}", name, text));
    }
}
