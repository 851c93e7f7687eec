package io.ubswitch.perf.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.perf.Invocation;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ManagedTransferTest {
    private static final String SWITCH =
            """
            fabric-manager: {nodes: [{name: server, cna: 0x202}]}
            ports:
              - {name: a, listen: %s, peer: %s}
              - {name: b, listen: %s, peer: %s}
            """;

    @Test
    void neitherSideNeedsACna() throws IOException {
        try (var lab = Lab.open()) {
            FreePorts free = lab.onFreePorts(ports -> ports);
            lab.startSwitch(
                    "managed",
                    SWITCH.formatted(
                            free.address("a port"),
                            free.address("a"),
                            free.address("b port"),
                            free.address("b")));
            String serving = "write_bw -e --node-name server" + at(free, "b");
            var server =
                    CompletableFuture.supplyAsync(
                            () -> Invocation.of(serving), Thread.ofPlatform().daemon()::start);
            Invocation client =
                    Invocation.of(
                            "write_bw -e -s 64 -n 10 --warmup 0.01 --json 0x202" + at(free, "a"));

            assertThat(client.status()).as(client.err()).isZero();
            assertThat(client.rows().getFirst().get("iterations").asInt()).isEqualTo(10);
            assertThat(server.join().err()).contains("waiting for a client at 0x000202");
        }
    }

    private static String at(FreePorts free, String side) {
        return " --listen %s --via %s".formatted(free.address(side), free.address(side + " port"));
    }
}
