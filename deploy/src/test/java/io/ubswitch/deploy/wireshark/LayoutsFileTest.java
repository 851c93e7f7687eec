package io.ubswitch.deploy.wireshark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The dissector's table of fields is made from the layouts that the product itself uses. */
class LayoutsFileTest {
    private static final String PREAMBLE =
            """
            -- Made from the wire module's layouts; do not edit. To make it again:
            --   mvn verify -Dtest=LayoutsFileTest -Dsurefire.failIfNoSpecifiedTests=false -Dubswitch.regenerate=true
            -- A header's length is its least. A field without a width runs to the header's end.

            local headers, faults = {}, {}

            """;

    @Test
    void isUpToDate() throws IOException {
        Path file = Tshark.PLUGIN.resolve("ub_layouts.lua");
        if (Boolean.getBoolean("ubswitch.regenerate")) {
            Files.writeString(file, lua());
        }
        assertThat(file).as("its first lines say how to make it again").hasContent(lua());
    }

    private static String lua() {
        var text = new StringBuilder(PREAMBLE);
        for (Header header : Header.values()) {
            text.append("headers[\"%s\"] = {\n".formatted(header.kind()));
            text.append("    length = %d,\n".formatted(header.minLength()));
            header.layout().fields().forEach(field -> text.append(row(field)));
            text.append("}\n\n");
        }
        for (ParseResult fault : ParseResult.values()) {
            if (fault != ParseResult.OK) {
                text.append("faults.%s = \"%s\"\n".formatted(fault, fault.description()));
            }
        }
        return text.append("\nreturn { headers = headers, faults = faults }\n").toString();
    }

    private static String row(Field field) {
        String place =
                switch (field) {
                    case BitField bits ->
                            "bit = %d, width = %d%s"
                                    .formatted(bits.bit(), bits.width(), codes(bits.codes()));
                    case ByteField bytes when bytes.length() == ByteField.REST ->
                            "bit = " + bytes.start() * Byte.SIZE;
                    case ByteField bytes ->
                            "bit = %d, width = %d"
                                    .formatted(
                                            bytes.start() * Byte.SIZE, bytes.length() * Byte.SIZE);
                };
        return "    { name = \"%s\", notation = \"%s\", %s },\n"
                .formatted(field.name(), field.notation().name().toLowerCase(Locale.ROOT), place);
    }

    private static String codes(Map<Integer, String> codes) {
        if (codes.isEmpty()) {
            return "";
        }
        return new TreeMap<>(codes)
                .entrySet().stream()
                        .map(code -> "[%d] = \"%s\"".formatted(code.getKey(), code.getValue()))
                        .collect(joining(", ", ", codes = { ", " }"));
    }
}
