package io.ubswitch.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.wire.decode.DecodedField;
import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.link.CrdAck;
import io.ubswitch.wire.link.Lch;
import io.ubswitch.wire.transport.Saetph;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Headers that another implementation wrote. A field that a vector does not list is zero. */
class OutsideVectorsTest {
    private record Vector(Header header, JsonNode fields, String hex) {}

    private List<Vector> vectors;

    @BeforeEach
    void readVectors() throws IOException {
        Path file = Path.of(System.getProperty("ubswitch.shared", ""), "vectors", "headers.jsonl");
        assumeTrue(Files.exists(file), () -> "the outside vectors are missing: " + file);
        vectors =
                Files.readAllLines(file).stream()
                        .map(JsonMapper.shared()::readTree)
                        .map(
                                line ->
                                        new Vector(
                                                Header.ofKind(line.get("header").asString())
                                                        .orElseThrow(),
                                                line.get("fields"),
                                                line.get("hex").asString()))
                        .toList();
        assertThat(vectors).hasSize(206);
    }

    @Test
    void flyweightsReadEveryVector() {
        for (Vector vector : vectors) {
            MemorySegment bytes = Hex.bytes(vector.hex());
            Flyweight flyweight = Figure.of(vector.header()).flyweight();
            for (Map.Entry<String, JsonNode> field : vector.fields().properties()) {
                if (field.getKey().equals("bitmap")) {
                    assertThat(entries(bytes)).as("%s", vector).isEqualTo(bitmap(field.getValue()));
                } else {
                    assertThat(flyweight.get(field.getKey(), bytes, 0))
                            .as("%s of %s", field.getKey(), vector)
                            .isEqualTo(number(field.getValue()));
                }
            }
        }
    }

    @Test
    void flyweightsWriteEveryVector() {
        for (Vector vector : vectors) {
            MemorySegment bytes = MemorySegment.ofArray(new byte[vector.hex().length() / 2]);
            Flyweight flyweight = Figure.of(vector.header()).flyweight();
            if (vector.header() == Header.CRD_ACK) {
                Lch.startBlock(bytes, 0, Lch.CRD_ACK, CrdAck.LENGTH);
            }
            for (Map.Entry<String, JsonNode> field : vector.fields().properties()) {
                if (field.getKey().equals("bitmap")) {
                    bitmap(field.getValue()).stream()
                            .forEach(index -> Saetph.setEntry(bytes, 0, index, true));
                } else {
                    flyweight.set(field.getKey(), bytes, 0, number(field.getValue()));
                }
            }
            assertThat(Hex.of(bytes)).as("%s", vector).isEqualTo(vector.hex());
        }
    }

    @Test
    void decodingGivesTheSameNamesAndValues() {
        for (Vector vector : vectors) {
            MemorySegment bytes = Hex.bytes(vector.hex());
            assertThat(DecodedHeader.lengthFault(vector.header(), bytes)).isEmpty();
            List<DecodedField> decoded = DecodedHeader.of(vector.header(), bytes).fields();

            assertThat(decoded)
                    .map(DecodedField::name)
                    .containsAll(vector.fields().propertyNames());
            for (DecodedField field : decoded) {
                JsonNode expected = vector.fields().get(field.name());
                if (expected == null) {
                    assertThat(field.text()).as("%s of %s", field, vector).matches("(0x)?0+");
                } else if (expected.isString()) {
                    assertThat(field.number()).isEmpty();
                    assertThat(field.text()).as("%s", vector).isEqualTo(expected.asString());
                } else {
                    assertThat(field.number()).as("%s", vector).hasValue(expected.asLong());
                }
            }
        }
    }

    private static long number(JsonNode value) {
        return value.isString()
                ? Long.parseUnsignedLong(value.asString().substring(2), 16)
                : value.asLong();
    }

    private static BitSet bitmap(JsonNode value) {
        return BitSet.valueOf(HexFormat.of().parseHex(value.asString()));
    }

    private static BitSet entries(MemorySegment saetph) {
        var entries = new BitSet();
        for (int index = 0; index < 64 << Saetph.bitmapSize(saetph, 0); index++) {
            entries.set(index, Saetph.entry(saetph, 0, index));
        }
        return entries;
    }
}
