package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.lab.Host;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Nth16;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The key {@code trusted} of a real daemon's ports decides whose management frames pass. */
@Tag("long")
class MgmtFilterTest {
    @Test
    void onlyATrustedPortLetsThemIn() throws Exception {
        TestFabric.Wiring wiring =
                fabric -> {
                    fabric.attachSocket("a", "type: raw");
                    fabric.attachSocket("b", "type: raw", "trusted: true");
                    fabric.attachSocket("c", "type: raw", "npi: []");
                };
        try (var fabric = new TestFabric("off", wiring)) {
            send(fabric, "a", true);
            send(fabric, "a", false);
            send(fabric, "b", true);

            await().atMost(PATIENCE).until(() -> fabric.status("c").txFrames() >= 2);
            fabric.awaitBalance();
            assertThat(fabric.status("c").txFrames())
                    .as("no NPI filter sees CNA frames")
                    .isEqualTo(2);
            assertThat(fabric.status("a").drops()).containsEntry("mgmt_denied", 1L);
            assertThat(fabric.status("b").droppedFrames()).isZero();
        }
    }

    private static void send(TestFabric fabric, String port, boolean isMgmt) throws IOException {
        byte[] bytes = new byte[64];
        var frame = MemorySegment.ofArray(bytes);
        Lph.write(frame, 0, 0, Cfg.CNA16, 0, Plength.encode(bytes.length - Lph.LENGTH));
        Nth16.setDcna(frame, Lph.LENGTH, TestFabric.cna("c"));
        Nth16.setMgmt(frame, Lph.LENGTH, isMgmt);
        fabric.socket(port).send(ByteBuffer.wrap(bytes), Host.resolve(fabric.portAddress(port)));
    }
}
