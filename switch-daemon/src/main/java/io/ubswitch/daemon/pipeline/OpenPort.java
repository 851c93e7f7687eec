package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.PortConfig;
import io.ubswitch.daemon.LinkStatus;
import io.ubswitch.daemon.PortStatus;
import io.ubswitch.forwarding.DropReason;
import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.fault.FaultKind;
import io.ubswitch.link.Counters;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.link.LinkKey;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.KeyFile;
import io.ubswitch.ports.StrangerTrap;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A configured port and what it holds open.
 *
 * @param trap for a port on a UDP socket
 */
record OpenPort(
        PortConfig config, Carrier carrier, @Nullable StrangerTrap trap, @Nullable LinkKey key) {

    static OpenPort open(PortConfig config) throws IOException {
        try {
            Optional<Path> keyFile = config.link().keyFile();
            LinkKey key = keyFile.isPresent() ? KeyFile.read(keyFile.get()) : null;
            Carrier carrier = Carriers.open(config);
            if (!(carrier instanceof UdpSocket socket)) {
                return new OpenPort(config, carrier, null, key);
            }
            try {
                if (config.type().hasLink()) {
                    socket.forbidFragments();
                }
                return new OpenPort(config, socket, new StrangerTrap(socket), key);
            } catch (IOException failure) {
                socket.close();
                throw failure;
            }
        } catch (IOException failure) {
            throw new IOException("port " + config.name() + ": " + failure.getMessage(), failure);
        }
    }

    PortStatus status(SwitchPort port) {
        Map<String, Long> drops = new LinkedHashMap<>();
        for (DropReason reason : DropReason.values()) {
            drops.put(reason.label(), port.drops().get(reason));
        }
        Map<String, Long> faults = new LinkedHashMap<>();
        for (FaultKind kind : FaultKind.values()) {
            faults.put(kind.label(), port.injectedFaults().get(kind));
        }
        Counters<LinkCounter> link = port.link().counters();
        Counters<PortCounter> counters = port.counters();
        return new PortStatus(
                config.name(),
                config.type(),
                port.isUp(),
                counters.get(PortCounter.RX_FRAMES),
                counters.get(PortCounter.RX_BYTES),
                counters.get(PortCounter.TX_FRAMES),
                counters.get(PortCounter.TX_BYTES),
                counters.get(PortCounter.LOCAL_FRAMES),
                counters.get(PortCounter.UNHEARD_FRAMES),
                counters.get(PortCounter.ORIGINATED_FRAMES),
                drops,
                carrier.kernelDrops(),
                refusals(link),
                link.get(LinkCounter.RETRANSMITS),
                link.get(LinkCounter.SESSIONS),
                counters.get(PortCounter.MARKED_FRAMES),
                counters.get(PortCounter.QUEUED_BYTES),
                faults,
                LinkStatus.of(port.link().neighbour(), port.link().pathBytes(), port.isQuiet()));
    }

    void close() {
        if (trap != null) {
            trap.close();
        }
        carrier.close();
    }

    private Map<String, Long> refusals(Counters<LinkCounter> link) {
        Map<String, Long> refused = new LinkedHashMap<>();
        refused.put("stranger", trap == null ? carrier.strangerDatagrams() : trap.count());
        refused.put("wrong_version", link.get(LinkCounter.WRONG_VERSION));
        refused.put("wrong_session", link.get(LinkCounter.WRONG_SESSION));
        refused.put("wrong_key", link.get(LinkCounter.WRONG_KEY));
        refused.put("replayed", link.get(LinkCounter.REPLAYED));
        refused.put("unusable_offer", link.get(LinkCounter.UNUSABLE_OFFER));
        return refused;
    }
}
