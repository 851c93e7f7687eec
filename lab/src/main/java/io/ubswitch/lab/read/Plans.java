package io.ubswitch.lab.read;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.plan.Workload;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** The one way in to the readers. */
public final class Plans {
    private Plans() {}

    /**
     * Reads a scenario folder, a YAML file, or if there is no such path, a generator such as {@code
     * ring:6}.
     */
    public static Plan read(String source, Overrides overrides) throws PlanException {
        try {
            Path path = Path.of(source);
            if (Files.isDirectory(path)) {
                return Scenario.read(path, new Draft(overrides));
            }
            if (!Files.exists(path) && Generator.isMeant(source)) {
                var draft = new Draft(overrides);
                Generator.parse(source).addTo(draft, Draft.USUAL_RATE, Draft.USUAL_DELAY_NS);
                if (draft.hostCount() > 1) {
                    draft.addWorkload(Workload.USUAL);
                }
                return draft.finish(source);
            }
            return LabFile.format(overrides).read(path).finish(source);
        } catch (ConfigException | InvalidValueException | InvalidPathException e) {
            throw new PlanException(e);
        }
    }

    /** Reads the text of a YAML file; {@code name} stands for it in messages. */
    public static Plan parse(String yaml, String name) throws PlanException {
        try {
            return LabFile.format(Overrides.NONE).parse(yaml, name).finish(name);
        } catch (ConfigException e) {
            throw new PlanException(e);
        }
    }
}
