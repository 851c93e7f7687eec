package io.ubswitch.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Where a port's datagrams come from and go to. */
public sealed interface Medium {
    /** This end, for people. */
    String localEnd();

    /** The other end, for people. */
    String remoteEnd();

    /**
     * A stream of two Aeron channels, which are both IPC or both UDP.
     *
     * @param directory the media driver's; absent for the usual one
     * @param isExternal whether some other program runs the driver
     */
    record Aeron(
            AeronChannel listen,
            AeronChannel peer,
            int stream,
            Optional<Path> directory,
            boolean isExternal)
            implements Medium {
        @Override
        public String localEnd() {
            return listen.uri() + " stream " + stream;
        }

        @Override
        public String remoteEnd() {
            return peer.uri() + " stream " + stream;
        }
    }

    /**
     * A TUN device of the host.
     *
     * @param mtuBytes if absent, a persistent device keeps its own and a new one gets the largest
     */
    record Device(String name, List<DeviceAddress> addresses, OptionalInt mtuBytes)
            implements Medium {
        /** The largest link payload, less the NTH. */
        public static final int MAX_MTU = 10_136;

        public Device {
            addresses = List.copyOf(addresses);
        }

        @Override
        public String localEnd() {
            return name;
        }

        @Override
        public String remoteEnd() {
            return "host";
        }
    }

    /**
     * A UDP socket with one peer.
     *
     * @param mtuBytes the largest IP packet to send; absent for the MTU of the route to the peer
     */
    record Socket(HostPort listen, HostPort peer, OptionalInt mtuBytes) implements Medium {
        @Override
        public String localEnd() {
            return listen.toString();
        }

        @Override
        public String remoteEnd() {
            return peer.toString();
        }
    }
}
