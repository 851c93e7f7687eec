package io.ubswitch.lab.sim.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.lab.sim.ReusedMemory;
import io.ubswitch.lab.sim.SimHost;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairingsTest {
    private final Simulation simulation = new Simulation(1, new ReusedMemory());
    private final SimHost host = new Testbed(simulation).hosts.getFirst();

    @Test
    void onlyTheLegalPairingsCanBePosted() {
        host.start();
        Engine engine = host.engine();
        var completions = new Completions();
        var peer = new Remote(0x0202, 1, 1, 0, 64, 0);
        List<String> accepted = new ArrayList<>();
        int refused = 0;

        for (List<Service> variants : Pairings.SERVICES) {
            Service service = variants.getFirst();
            WorkQueues jetty =
                    engine.createJetty(
                            new WorkQueues.Settings(
                                    32, 1, 0, completions, completions, service, 1, false));
            for (int opcode : Pairings.OPCODES) {
                int slots = jetty.freeSendSlots();
                try {
                    engine.post(jetty.newRequest(opcode, 0, Region.NONE, 0, 64).to(peer, 0));
                    accepted.add(Pairings.nameOf(service, opcode));
                } catch (IllegalArgumentException refusal) {
                    assertThat(refusal).hasMessageEndingWith("has no " + TaOpcode.nameOf(opcode));
                    assertThat(jetty.freeSendSlots()).isEqualTo(slots);
                    refused++;
                }
            }
        }

        assertThat(accepted).containsExactlyInAnyOrderElementsOf(LegalPairings.names());
        assertThat(accepted.size() + refused).as("12 services by 20 opcodes").isEqualTo(240);
    }

    @ParameterizedTest
    @CsvSource({"ROI, UTP, CNA24", "ROT, UTP, CNA24", "ROL, UTP, CNA24", "ROT, BYPASS, CNA16"})
    void noJettyCanHaveTheOtherFourServices(
            ServiceMode mode, TransportMode transport, HeaderFormat format) {
        var profile =
                new Profile(
                        transport,
                        format,
                        0,
                        0,
                        Routing.PER_FLOW,
                        Service.answersOf(mode),
                        Retransmission.SELECTIVE,
                        Signal.NONE,
                        1);

        assertThat(profile.conflict()).isNull();
        assertThatThrownBy(() -> new Service(mode, profile))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(mode.name());
    }
}
