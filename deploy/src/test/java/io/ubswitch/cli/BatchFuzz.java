package io.ubswitch.cli;

import static io.ubswitch.deploy.fuzz.Inputs.texts;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.YamlFile;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.config.edit.EditException;
import io.ubswitch.config.edit.EditJson;
import io.ubswitch.config.edit.Editor;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.deploy.fuzz.ConfigFuzz;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.io.ByteArrayInputStream;
import java.util.List;

/**
 * Batch files, and the edits that they make. Reading may throw nothing, and editing only an {@link
 * EditException}. An edit survives its way to the daemon, and its result can be shown and stored.
 */
public final class BatchFuzz implements FuzzTarget {
    private final SwitchConfig config;

    public BatchFuzz() throws ConfigException {
        config = ConfigFuzz.sample();
    }

    @Override
    public List<byte[]> seeds() {
        return texts(
                """
                port add b --peer '[::1]:9005' --listen=[::1]:9004 \\
                  --weights 0=1,1=4 --may-exist
                ubswitch port set raw --rate 100mbit # a comment
                route add 10.1.0.0/16 --via raw --cost 2
                route del "default"
                port del tun --with-routes
                """,
                """
                partition add 9 --ports raw
                partition del 7/low --ports raw
                fault set raw --loss 1%
                switch set --queue-timeout 1s
                """);
    }

    @Override
    public boolean accepts(byte[] input) throws ConfigException {
        BatchFile batch =
                BatchFile.parse(YamlFile.textOf(new ByteArrayInputStream(input), "input", "batch"));
        for (Edit edit : batch.edits()) {
            checkEqual(
                    edit,
                    EditJson.read(Json.parse(Json.toBytes(EditJson.write(edit))).members()),
                    "JSON keeps an edit");
        }
        try {
            Editor.Result result =
                    Editor.apply(
                            config.withRoutes(List.of()),
                            Route.byDestination(config.routes()),
                            config.routes().size(),
                            batch.edits());
            ConfigFuzz.checkRoundTrips(result.settings());
            return batch.faults().isEmpty();
        } catch (EditException e) {
            e.faults().forEach(batch::locate);
            return false;
        }
    }

    @Override
    public int quickCases() {
        return 3;
    }
}
