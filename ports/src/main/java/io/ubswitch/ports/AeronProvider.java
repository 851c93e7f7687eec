package io.ubswitch.ports;

import java.io.IOException;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** The service that ports-aeron provides, so that only those who use Aeron need or load it. */
public interface AeronProvider {
    /**
     * Opens one end of a link. The other need not be running.
     *
     * @param warnings is told, on some other thread, of trouble that comes later
     */
    Carrier open(AeronSettings settings, Consumer<String> warnings) throws IOException;

    /**
     * Finds the provider.
     *
     * @throws IOException with the remedy, if this JVM cannot run Aeron
     */
    static AeronProvider load() throws IOException {
        AeronProvider provider =
                ServiceLoader.load(AeronProvider.class, AeronProvider.class.getClassLoader())
                        .findFirst()
                        .orElse(null);
        if (provider == null) {
            throw new IOException(
                    "an Aeron link needs io.ubswitch:ubswitch-ports-aeron and its dependencies;"
                            + " add them to the class path");
        }
        Module user = provider.getClass().getModule();
        if (!Object.class.getModule().isExported("jdk.internal.misc", user)) {
            throw new IOException(
                    "an Aeron link needs a JVM flag; start java with"
                            + " --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
        }
        return provider;
    }
}
