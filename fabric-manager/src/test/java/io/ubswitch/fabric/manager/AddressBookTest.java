package io.ubswitch.fabric.manager;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.fabric.topology.Role;
import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.management.message.Guid;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AddressBookTest {
    @Test
    void past60000AddressesTheLongestAwayIsForgotten() {
        Map<Guid, Integer> away = new LinkedHashMap<>();
        for (int host = 1; host <= 60_000; host++) {
            away.put(Guid.ofEndpoint(host), 0x100000 + host);
        }
        Topology.Builder oneSwitch = Topology.builder();
        oneSwitch.add("sw", Role.SWITCH);
        var fabric = new PaperFabric(oneSwitch.build(), 1).startAll();

        PaperFabric.Manager manager = fabric.manage("sw", PaperFabric.settings(1), away);
        fabric.run(PaperFabric.SWEEP_NS);

        assertThat(manager.stored.size()).isEqualTo(60_000);
        assertThat(manager.stored.get(Guid.ofSwitch("sw"))).isEqualTo(0x1000);
        assertThat(manager.stored.get(Guid.ofEndpoint(1))).isNull();
        assertThat(manager.stored.get(Guid.ofEndpoint(2))).isEqualTo(0x100002);
    }
}
