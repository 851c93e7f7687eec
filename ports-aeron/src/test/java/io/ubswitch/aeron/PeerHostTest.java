package io.ubswitch.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerHostTest {
    @Test
    void aPortSendsFromTheHostThatItListensOn() throws IOException {
        var peer = new PeerHost("127.0.0.1:9000");

        assertThat(peer.sourceFor("127.0.0.2:9001")).isEqualTo("127.0.0.2:0");
        assertThat(peer.sourceFor("0.0.0.0:9001")).isNull();
        assertThat(peer.sourceFor("[::]:9001")).isNull();
        assertThatThrownBy(() -> peer.sourceFor("[::1]:9001"))
                .hasMessageContaining("must both be IPv4 or both IPv6");
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:9000, 127.0.0.1:40123, true",
        "127.0.0.1:9000, 127.0.0.11:9000, false",
        "localhost:9000, 127.0.0.1:40123, true",
        "[::1]:9000, 0:0:0:0:0:0:0:1:40123, true",
        "[::1]:9000, [::1]:40123, true",
        "[::1]:9000, 0:0:0:0:0:0:0:2:40123, false",
        "[fe80::1]:9000, fe80:0:0:0:0:0:0:1%7:40123, true",
        "127.0.0.1:9000, aeron:ipc, false",
    })
    void onlyThePeersHostCounts(String peer, String source, boolean isPeer) throws IOException {
        assertThat(new PeerHost(peer).isSourceOf(source)).isEqualTo(isPeer);
    }
}
