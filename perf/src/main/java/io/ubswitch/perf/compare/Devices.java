package io.ubswitch.perf.compare;

import io.ubswitch.config.HostPort;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.FreePorts;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.perf.forward.Load;
import io.ubswitch.perf.forward.Wiring;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Starts the switch and the relays. */
final class Devices {
    /** The command line of a relay with these arguments. */
    private interface RelayCommand {
        List<String> with(List<String> arguments) throws IOException;
    }

    private Devices() {}

    static Contender.Starter switchOnLoopback(Traffic traffic) {
        return onFreePorts(
                (lab, ports) -> {
                    Wiring wiring = Wiring.between(TwoHosts.switched(ports), traffic.type());
                    return startSwitch(lab, traffic.over(wiring), traffic.load(), List.of());
                });
    }

    static Contender.Starter switchBetweenNamespaces(Traffic traffic) {
        return cpus ->
                Programs.inNewLab(
                        lab -> {
                            var spaces = new Namespaces(lab);
                            Wiring wiring = traffic.over(spaces.routed(traffic.type()));
                            return startSwitch(lab, wiring, traffic.load(), spaces.inMiddle())
                                    .pinnedTo(cpus);
                        });
    }

    static Contender.Starter udprelay(Traffic traffic, List<String> flags) {
        return cpus -> {
            Programs.require("udprelay");
            return relay(traffic, flags, arguments -> Programs.join(List.of("udprelay"), arguments))
                    .start(cpus);
        };
    }

    static Contender.Starter ownRelay(Traffic traffic, List<String> flags) {
        return relay(
                traffic,
                flags,
                arguments -> Programs.UBPERF.command(Programs.join(List.of("relay"), arguments)));
    }

    private static Contender.Starter relay(
            Traffic traffic, List<String> flags, RelayCommand command) {
        return onFreePorts(
                (lab, ports) -> {
                    HostPort listen = ports.address("relay");
                    HostPort sink = ports.address("sink");
                    List<String> arguments =
                            Programs.join(
                                    flags, "--listen", listen.toString(), "--to", sink.toString());
                    Child relay = lab.start("the relay", command.with(arguments));
                    Programs.awaitBound(relay, "udp", listen.port());
                    Wiring wiring = Wiring.relayed(ports.address("source"), listen, sink);
                    return new Forwarder(
                            lab, relay, traffic.over(wiring), traffic.load(), Optional.empty());
                });
    }

    private static Forwarder startSwitch(Lab lab, Wiring wiring, Load load, List<String> wrapper)
            throws IOException {
        String settings = wiring.switchSettings(load.destinations());
        Child daemon = lab.startSwitch("compare", settings, wrapper).process();
        return new Forwarder(lab, daemon, wiring, load, Optional.empty());
    }

    private interface LoopbackSetup {
        Forwarder start(Lab lab, FreePorts ports) throws IOException;
    }

    private static Contender.Starter onFreePorts(LoopbackSetup setup) {
        return cpus ->
                Programs.inNewLab(
                        lab -> lab.onFreePorts(ports -> setup.start(lab, ports)).pinnedTo(cpus));
    }
}
