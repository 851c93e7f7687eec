package io.ubswitch.deploy.wireshark;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.deploy.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The real {@code tshark}, with the dissector and none of the user's settings. */
final class Tshark {
    static final Path PLUGIN = Path.of(System.getProperty("ubswitch.home"), "deploy", "wireshark");

    private static final String SEPARATOR = "|";

    private Tshark() {}

    /** For each packet, the values of those of the fields that it has. */
    static List<Map<String, List<String>>> read(
            Path capture, Collection<String> wanted, String... options)
            throws IOException, InterruptedException {
        List<String> fields = Stream.concat(wanted.stream(), Stream.of("_ws.lua.error")).toList();
        List<String> words = new ArrayList<>(List.of("-n", "-r", capture.toString()));
        words.addAll(List.of("-T", "fields", "-E", "aggregator=" + SEPARATOR));
        words.addAll(List.of(options));
        fields.forEach(field -> words.addAll(List.of("-e", field)));
        Tool.Result result =
                Tool.required("tshark")
                        .with("HOME", capture.getParent().toString())
                        .with("WIRESHARK_CONFIG_DIR", capture.getParent().toString())
                        .run(Stream.concat(loadOptions(), words.stream()).toArray());
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).doesNotContain("Lua");

        List<Map<String, List<String>>> packets = new ArrayList<>();
        for (String line : result.out().lines().toList()) {
            String[] columns = line.split("\t", -1);
            Map<String, List<String>> packet = new TreeMap<>();
            for (int column = 0; column < columns.length; column++) {
                if (!columns[column].isEmpty()) {
                    packet.put(fields.get(column), List.of(columns[column].split("\\|")));
                }
            }
            assertThat(packet)
                    .as("packet %d", packets.size() + 1)
                    .doesNotContainKey("_ws.lua.error");
            packets.add(packet);
        }
        return packets;
    }

    /** Each field's values in all the packets, in order. */
    static Map<String, List<String>> joined(List<Map<String, List<String>>> packets) {
        Map<String, List<String>> all = new TreeMap<>();
        for (Map<String, List<String>> packet : packets) {
            packet.forEach(
                    (field, values) ->
                            all.computeIfAbsent(field, _ -> new ArrayList<>()).addAll(values));
        }
        return all;
    }

    private static Stream<String> loadOptions() {
        return Stream.of("-X", "lua_script:" + PLUGIN.resolve("ub.lua"));
    }
}
