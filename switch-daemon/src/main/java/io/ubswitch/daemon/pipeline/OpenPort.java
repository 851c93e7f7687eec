package io.ubswitch.daemon.pipeline;

import io.ubswitch.config.Medium;
import io.ubswitch.config.PortConfig;
import io.ubswitch.link.LinkKey;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.KeyFile;
import io.ubswitch.ports.StrangerTrap;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a port holds open for one life of its link.
 *
 * @param trap for a port on a UDP socket
 */
record OpenPort(
        Medium medium, Carrier carrier, @Nullable StrangerTrap trap, @Nullable LinkKey key) {

    static @Nullable LinkKey readKey(PortConfig config) throws IOException {
        Optional<Path> keyFile = config.link().keyFile();
        return keyFile.isPresent() ? KeyFile.read(keyFile.get()) : null;
    }

    static OpenPort open(PortConfig config, @Nullable LinkKey key) throws IOException {
        Carrier carrier = Carriers.open(config);
        try {
            PortCompiler.requireWorkable(config, carrier, key);
            if (!(carrier instanceof UdpSocket socket)) {
                return new OpenPort(config.medium(), carrier, null, key);
            }
            if (config.type().hasLink()) {
                socket.forbidFragments();
            }
            return new OpenPort(config.medium(), socket, new StrangerTrap(socket), key);
        } catch (IOException failure) {
            carrier.close();
            throw failure;
        }
    }

    long strangerDatagrams() {
        return trap == null ? carrier.strangerDatagrams() : trap.count();
    }

    void close() {
        if (trap != null) {
            trap.close();
        }
        carrier.close();
    }
}
