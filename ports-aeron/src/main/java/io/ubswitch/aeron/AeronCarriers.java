package io.ubswitch.aeron;

import io.ubswitch.ports.AeronProvider;
import io.ubswitch.ports.AeronSettings;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Opens carriers. Those of this JVM that use one media driver share a {@link Supervisor}. */
public final class AeronCarriers implements AeronProvider {
    private static final Map<DriverDirectory, Supervisor> SUPERVISORS = new HashMap<>();

    /** For the service loader. */
    public AeronCarriers() {}

    @Override
    public Carrier open(AeronSettings settings, Consumer<String> warnings) throws IOException {
        LinkEnd end;
        try {
            end = add(settings, warnings);
        } catch (FileSystemException failure) {
            throw new IOException(
                    "cannot keep Aeron's files in a directory that this user may write: " + failure,
                    failure);
        }
        try {
            end.awaitAttached();
            return end.carrier();
        } catch (IOException failure) {
            end.carrier().close();
            throw failure;
        }
    }

    private static synchronized LinkEnd add(AeronSettings settings, Consumer<String> warnings)
            throws IOException {
        var directory = DriverDirectory.of(settings);
        Supervisor supervisor = SUPERVISORS.get(directory);
        if (supervisor == null) {
            supervisor = Supervisor.start(directory);
            SUPERVISORS.put(directory, supervisor);
        }
        try {
            return supervisor.add(settings, warnings, end -> remove(directory, end));
        } finally {
            closeIfUnused(directory, supervisor);
        }
    }

    private static synchronized void remove(DriverDirectory directory, LinkEnd end) {
        Supervisor supervisor = SUPERVISORS.get(directory);
        if (supervisor != null) {
            supervisor.remove(end);
            closeIfUnused(directory, supervisor);
        }
    }

    private static void closeIfUnused(DriverDirectory directory, Supervisor supervisor) {
        if (supervisor.isUnused()) {
            SUPERVISORS.remove(directory);
            supervisor.close();
        }
    }
}
