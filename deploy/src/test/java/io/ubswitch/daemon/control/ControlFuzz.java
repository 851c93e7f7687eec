package io.ubswitch.daemon.control;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.SocketlessDaemon;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.deploy.fuzz.ConfigFuzz;
import io.ubswitch.deploy.fuzz.Frames;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Control requests, through the daemon's own commands, with every change made a dry run. Only the
 * three exceptions that a connection turns into a refusal may be thrown. A result can be sent as
 * JSON, and the running config stays as it was.
 */
public final class ControlFuzz implements FuzzTarget {
    private static final Set<Request> CHANGES =
            Set.of(
                    Request.COMMIT,
                    Request.CONFIG_APPLY,
                    Request.CONFIG_RELOAD,
                    Request.CONFIG_ROLLBACK);

    private final SocketlessDaemon daemon;
    private final SwitchConfig running;

    public ControlFuzz(Path scratch) throws IOException, ConfigException {
        daemon = new SocketlessDaemon(ConfigFuzz.sample(), scratch);
        running = daemon.commits.running();
    }

    @Override
    public List<byte[]> seeds() {
        return """
        {"version":1,"command":"port list"}
        {"command":"route list"}
        {"command":"config show","routes":true}
        {"command":"config compare","from":1,"to":1}
        {"command":"config rollback","to":1,"comment":"back"}
        {"command":"commit","confirm_within":"60s","edits":[{"op":"port set","target":"raw","set":{"rate":"1gbit"},"unset":["npi"]}]}
        {"command":"commit","edits":[{"op":"port add","target":"b","set":{"listen":"9004","peer":"9005"}},{"op":"partition add","target":"9","ports":["b"]}]}
        {"command":"commit","edits":[{"op":"route add","target":"10.0.0.0/8","ports":["raw"],"set":{"cost":"2"}},{"op":"port del","target":"tun","with_routes":true}]}
        {"command":"config apply","file":"a.yaml","settings":{"name":"sw1","ports":[{"name":"a","listen":9000,"peer":9001}]},"routes":[{"to":["fd00::/8"],"entries":[{"via":["a"],"cost":1,"weight":2}]}]}
        {"command":"ping","to":"0x000201","size":56,"vl":1,"lbf":2}
        {"command":"traceroute","to":"10.0.0.2","from":"10.0.0.1","in":"raw","rt":1,"sport":1,"dport":2,"npi":"7/low","dscp":46}
        {"command":"trace","to":"0x000202","from":"0x000201","sl":3}
        {"command":"trace","in":"raw","frame":"FRAME"}
        {"command":"trace live","ports":["raw"],"to":"0x000200/16","vls":[0],"count":2,"duration_ms":10}
        {"command":"capture","directions":["in","dropped"],"host":"fd00::1","snap":64}
        {"command":"drops","ports":["raw"],"reasons":["no-route"],"count":1}
        {"command":"replies","position":0,"wait_ms":0}
        {"command":"fabric exchange"}
        """
                .replace("FRAME", HexFormat.of().formatHex(Frames.samples().get(3)))
                .lines()
                .map(line -> line.getBytes(UTF_8))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        var client = new Client();
        Map<String, Object> result;
        try {
            JsonObject line = Json.parse(input);
            Request request = Request.of(line);
            if (CHANGES.contains(request)) {
                line.members().put("dry_run", true);
            }
            line.members().replace("wait_ms", 0L);
            result = daemon.commands.handle(request, line, client);
        } catch (Json.MalformedException | InvalidValueException | IOException e) {
            check(e.getMessage() != null, "a refusal gives its reason");
            return false;
        } finally {
            client.onClose.run();
            checkEqual(running, daemon.commits.running(), "a dry run or a refusal changes nothing");
        }
        Json.parse(Json.toBytes(result));
        return true;
    }

    @Override
    public void close() {
        daemon.close();
    }

    private static final class Client implements Caller {
        Runnable onClose = () -> {};

        @Override
        public String user() {
            return "operator";
        }

        @Override
        public void onClose(Runnable action) {
            onClose = action;
        }
    }
}
