package io.ubswitch.cli.doctor;

import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.status.PortStatus;
import java.util.List;
import java.util.Optional;

/**
 * The switch that the host is checked for.
 *
 * @param config without a file or a daemon, that of a switch with nothing but a name
 */
record Patient(SwitchConfig config, Optional<Running> daemon) {
    /**
     * What its daemon says.
     *
     * @param pid its directory under {@code /proc}
     */
    record Running(String pid, List<PortStatus> ports) {}

    /** The process whose limits apply: the daemon, or else this command in its stead. */
    String pid() {
        return daemon.map(Running::pid).orElse(Kernel.SELF);
    }
}
