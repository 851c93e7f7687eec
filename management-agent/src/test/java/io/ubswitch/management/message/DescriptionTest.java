package io.ubswitch.management.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptionTest {
    /** A manager would look in vain for the node that holds the same CNA. */
    @ParameterizedTest
    @CsvSource({"00000201, true", "00000000, false", "ff000000, false"})
    void onlyANodeThatHasACnaInsistsOnIt(String cna, boolean isFixed) {
        byte[] bytes = HexFormat.of().parseHex("01010001" + cna + "00".repeat(64));

        assertThat(Description.read(ByteBuffer.wrap(bytes)).isCnaFixed()).isEqualTo(isFixed);
    }
}
