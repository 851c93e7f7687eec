package io.ubswitch.deploy.wireshark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.deploy.Tool;
import io.ubswitch.wire.Header;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code ubswitch decode --json} says of frames, under the dissector's names for fields. */
final class Decode {
    private static final Set<String> OF_THE_FRAME =
            Set.of("length", "payload_length", "payload", "icrc_ok", "bcrc_ok", "error");

    /** Headers that only flits have. */
    private static final Set<Header> NOT_IN_FRAMES = Set.of(Header.LBH, Header.END);

    private Decode() {}

    static Set<String> fields() {
        Set<String> fields = new TreeSet<>();
        OF_THE_FRAME.forEach(name -> fields.add("ub." + name));
        Stream.of(Header.values())
                .filter(header -> !NOT_IN_FRAMES.contains(header))
                .forEach(
                        header ->
                                header.layout()
                                        .fields()
                                        .forEach(
                                                field ->
                                                        fields.add(
                                                                name(
                                                                        header.kind(),
                                                                        field.name()))));
        return fields;
    }

    static List<Map<String, List<String>>> of(List<byte[]> frames, Path directory)
            throws IOException, InterruptedException {
        Path hex = Files.createTempFile(directory, "frames", ".hex");
        Files.write(hex, frames.stream().map(HexFormat.of()::formatHex).toList(), UTF_8);
        Path command = Path.of(System.getProperty("ubswitch.home"), "bin", "ubswitch");
        List<Map<String, List<String>>> decoded = new ArrayList<>();
        for (String line : new Tool(command).run("decode", "--json", hex).out().lines().toList()) {
            decoded.add(comparable(flatten(JsonMapper.shared().readTree(line))));
        }
        return decoded;
    }

    /** Only the fields of frames, with each value in one spelling. */
    static Map<String, List<String>> comparable(Map<String, List<String>> packet) {
        Map<String, List<String>> plain = new TreeMap<>();
        packet.forEach(
                (field, values) -> {
                    if (field.startsWith("ub.")) {
                        plain.put(field, values.stream().map(v -> plain(field, v)).toList());
                    }
                });
        return plain;
    }

    private static Map<String, List<String>> flatten(JsonNode frame) {
        Map<String, List<String>> fields = new TreeMap<>();
        for (var member : frame.properties()) {
            if (OF_THE_FRAME.contains(member.getKey())) {
                put(fields, "ub." + member.getKey(), member.getValue());
            }
            for (var field : member.getValue().properties()) {
                put(fields, name(member.getKey(), field.getKey()), field.getValue());
            }
        }
        return fields;
    }

    private static String name(String kind, String field) {
        return "ub." + kind + "." + field;
    }

    private static void put(Map<String, List<String>> fields, String name, JsonNode value) {
        String text = value.isNull() ? "" : value.asString();
        // Wireshark has no numbers of more than 64 bits, so it shows those as bytes.
        boolean isTooWide = text.startsWith("0x") && text.length() > 18;
        if (!text.isEmpty()) {
            fields.put(name, List.of(isTooWide ? text.substring(2) : text));
        }
    }

    private static String plain(String field, String value) {
        if (field.equals("ub.error")) {
            return value.split("; ", 2)[0]; // The command goes on to work out the right PLENGTH.
        } else if (field.endsWith("_ok")) {
            return String.valueOf(value.equals("1") || value.equalsIgnoreCase("true"));
        } else if (value.contains(":")) {
            return InetAddress.ofLiteral(value).getHostAddress();
        }
        return value.startsWith("0x") ? new BigInteger(value.substring(2), 16).toString() : value;
    }
}
