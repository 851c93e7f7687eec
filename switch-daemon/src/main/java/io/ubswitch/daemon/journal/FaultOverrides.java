package io.ubswitch.daemon.journal;

import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.FaultKeys;
import io.ubswitch.config.PortConfig;
import io.ubswitch.daemon.Json;
import io.ubswitch.daemon.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The ports whose faults a command has set, and the journal's records of them. */
final class FaultOverrides {
    static final String RECORD_TYPE = "faults";

    /** The command's faults last for as long as the file goes on saying what it said then. */
    record Entry(String port, FaultConfig inFile, FaultConfig running) {
        byte[] encode() {
            return Json.toBytes(
                    Json.object(
                            "type",
                            RECORD_TYPE,
                            "port",
                            port,
                            "file",
                            FaultKeys.write(inFile),
                            "faults",
                            FaultKeys.write(running)));
        }

        static Entry decode(JsonObject json) {
            return new Entry(
                    json.text("port"),
                    FaultKeys.parse(json.textsByName("file"), true),
                    FaultKeys.parse(json.textsByName("faults"), true));
        }

        private boolean suits(PortConfig config) {
            return config.name().equals(port)
                    && config.faults().equals(inFile)
                    && !running.outlasts(config.link())
                    && (config.type().hasLink() || !running.isUnderLink());
        }
    }

    private final Map<String, Entry> entries = new TreeMap<>();

    void apply(Entry entry) {
        if (entry.running.equals(entry.inFile)) {
            entries.remove(entry.port);
        } else {
            entries.put(entry.port, entry);
        }
    }

    PortConfig applyTo(PortConfig inFile) {
        Entry entry = entries.get(inFile.name());
        return entry == null ? inFile : inFile.withFaults(entry.running);
    }

    /** Forgets what an edit of the file has overtaken, and returns a warning for each. */
    List<String> adoptFile(List<PortConfig> ports) {
        List<String> warnings = new ArrayList<>();
        for (Entry entry : List.copyOf(entries.values())) {
            if (ports.stream().noneMatch(entry::suits)) {
                entries.remove(entry.port);
                warnings.add(
                        "port %s has changed in the file, and the file wins over the faults set by command: %s"
                                .formatted(entry.port, FaultKeys.describe(entry.running)));
            }
        }
        return warnings;
    }

    List<byte[]> snapshot() {
        return entries.values().stream().map(Entry::encode).toList();
    }
}
