package io.ubswitch.cli.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.output.Text;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    5c6e | \\\\n
                    0d090a7f | \\r\\t\\n\\x7f
                    c29b | \\xc2\\x9b
                    e280ae41 | \\xe2\\x80\\xaeA
                    f09f9880 | 😀
                    41f09f98 | A\\xf0\\x9f\\x98
                    eda080 | \\xed\\xa0\\x80
                    """)
    void onlyVisibleCharactersAreLeftAsTheyAre(String hex, String text) {
        assertThat(Text.escape(HexFormat.of().parseHex(hex))).isEqualTo(text);
    }

    @Test
    void aNameStaysOneWordOfAShell() {
        assertThat(Text.forShell("a-1")).isEqualTo("a-1");
        assertThat(Text.forShell("a'; b\n")).isEqualTo("$'a\\'; b\\n'");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0x1F, 31", "4k, 4096", "1.5 GiB, 1610612736", "2TB, 2199023255552"})
    void sizesAreReadLoosely(String text, long bytes) {
        assertThat(new Arguments.Size().convert(text)).isEqualTo(bytes);
    }

    @Test
    void theBarIsRedrawnTenTimesASecondAndThenWiped() {
        var terminal = new StringWriter();
        var nowNs = new AtomicLong();
        try (var progress =
                new Progress(new PrintWriter(terminal), "writing", 4L << 30, nowNs::get)) {
            nowNs.set(2_000_000_000);
            progress.show(3L << 30);
            nowNs.addAndGet(99_000_000);
            progress.show(4L << 30);
        }

        String bar = "writing [###############     ]  75%  3 GiB of 4 GiB  1.5 GiB/s";
        assertThat(terminal.toString()).isEqualTo(bar + "\r" + " ".repeat(bar.length()) + "\r");
    }
}
