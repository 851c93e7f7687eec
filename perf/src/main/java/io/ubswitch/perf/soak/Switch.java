package io.ubswitch.perf.soak;

import io.ubswitch.config.ConfigWriter;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.daemon.control.ControlClient;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A daemon that the soak started. */
final class Switch {
    private final Member member;
    private final Path directory;
    private final Optional<Enclosure.Edge> edge;

    Switch(
            Lab lab,
            String name,
            List<Map<String, String>> ports,
            List<Map<String, String>> routes,
            Optional<Enclosure.Edge> edge,
            Tally tally)
            throws IOException {
        this.edge = edge;
        directory = Files.createTempDirectory(lab.directory(), name + "-");
        Map<String, Object> config =
                Json.object(
                        "name",
                        name,
                        "run-dir",
                        "run",
                        "state-dir",
                        "state",
                        "ports",
                        Stream.concat(ports.stream(), edge.map(Enclosure.Edge::port).stream())
                                .toList(),
                        "routes",
                        Stream.concat(
                                        routes.stream(),
                                        edge.stream().flatMap(own -> own.routes().stream()))
                                .toList());
        Path file =
                Files.writeString(directory.resolve("ubswitchd.yaml"), ConfigWriter.toYaml(config));
        member =
                new Member(
                        lab,
                        name,
                        Program.SWITCH.launcher(),
                        List.of(Program.SWITCH.mainClass(), "--config", file.toString()),
                        tally);
    }

    Member member() {
        return member;
    }

    String name() {
        return member.name();
    }

    /** Its tun or uboe port. */
    Optional<Enclosure.Edge> edge() {
        return edge;
    }

    Path runDir() {
        return directory.resolve("run");
    }

    Path stateDir() {
        return directory.resolve("state");
    }

    List<PortStatus> ports() throws IOException {
        try (var daemon = ControlClient.connect(runDir())) {
            return daemon.ports();
        }
    }

    void commit(Edit... edits) throws IOException {
        try (var daemon = ControlClient.connect(runDir())) {
            daemon.commit(List.of(edits));
        }
    }

    void set(String port, String key, String value) throws IOException {
        commit(new Edit.SetPort(port, Map.of(key, value), List.of(), false));
    }

    void unset(String port, String key) throws IOException {
        commit(new Edit.SetPort(port, Map.of(), List.of(key), false));
    }

    /** What it lacks to carry traffic between these hosts, if anything. */
    Optional<String> unreadiness(List<String> cnas) {
        try (var daemon = ControlClient.connect(runDir())) {
            for (PortStatus port : daemon.ports()) {
                if (!port.up() || port.link().filter(link -> link.isQuiet()).isPresent()) {
                    return Optional.of("port " + port.name() + " of " + name() + " is down");
                }
            }
            List<String> routed =
                    daemon.call(Request.ROUTE_LIST, Map.of()).objects("routes").stream()
                            .map(route -> route.text("to"))
                            .toList();
            return cnas.stream()
                    .filter(cna -> !routed.contains(cna))
                    .findFirst()
                    .map(cna -> name() + " has no route to " + cna);
        } catch (IOException silence) {
            return Optional.of(name() + " does not answer: " + silence.getMessage());
        }
    }
}
