package io.ubswitch.lab.sim.trial;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Every service that the product accepts, found by offering it every combination. */
final class Pairings {
    static final List<Integer> OPCODES =
            IntStream.rangeClosed(0, TaOpcode.WRITEBACK_WITH_BE)
                    .filter(
                            code ->
                                    !TaOpcode.isResponse(code)
                                            && !TaOpcode.nameOf(code).startsWith("opcode"))
                    .boxed()
                    .toList();

    /** One list for each legal pair of a mode and a transport. */
    static final List<List<Service>> SERVICES = services();

    private static final int MOST_CHANNELS = 4;

    private Pairings() {}

    static String nameOf(Service service, int opcode) {
        return service.mode() + " " + service.profile().transport() + " " + TaOpcode.nameOf(opcode);
    }

    /** Pairs of a mode and a transport are equally likely, however many variants each has. */
    static Service draw(Dice dice, Signal signal, boolean needsRtp) {
        List<Service> variants = dice.pick(SERVICES);
        while (needsRtp && variants.getFirst().profile().transport() != TransportMode.RTP) {
            variants = dice.pick(SERVICES);
        }
        Service drawn = dice.pick(variants);
        Profile plain = drawn.profile();
        var profile =
                new Profile(
                        plain.transport(),
                        plain.format(),
                        dice.between(0, Testbed.LANES - 1),
                        plain.npiId(),
                        plain.routing(),
                        plain.answers(),
                        plain.retransmission(),
                        signal,
                        plain.channels());
        int retryLimit = dice.oneIn(8) ? dice.between(0, 3) : Service.NO_RETRY_LIMIT;
        return new Service(
                drawn.mode(), profile, drawn.skipsTaacks(), retryLimit, dice.between(3, 8));
    }

    private static List<List<Service>> services() {
        List<List<Service>> all = new ArrayList<>();
        for (ServiceMode mode : ServiceMode.values()) {
            for (TransportMode transport : TransportMode.values()) {
                List<Service> legal = new ArrayList<>();
                for (Profile profile : profiles(transport, Service.answersOf(mode))) {
                    for (boolean skipsTaacks : List.of(false, true)) {
                        if (profile.conflict() == null
                                && Service.conflict(mode, profile, skipsTaacks) == null) {
                            legal.add(new Service(mode, profile, skipsTaacks, 0, 0));
                        }
                    }
                }
                if (!legal.isEmpty()) {
                    all.add(legal);
                }
            }
        }
        return all;
    }

    private static List<Profile> profiles(TransportMode transport, Profile.Answers answers) {
        List<Profile> all = new ArrayList<>();
        for (HeaderFormat format : HeaderFormat.values()) {
            int npiId = format.isIp() ? NetworkSettings.DEFAULT_NPI : 0;
            for (Routing routing : Routing.values()) {
                for (Retransmission repair : Retransmission.values()) {
                    for (int channels = 1; channels <= MOST_CHANNELS; channels++) {
                        all.add(
                                new Profile(
                                        transport,
                                        format,
                                        0,
                                        npiId,
                                        routing,
                                        answers,
                                        repair,
                                        Signal.NONE,
                                        channels));
                    }
                }
            }
        }
        return all;
    }
}
