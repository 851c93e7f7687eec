package io.ubswitch.perf.soak;

import io.ubswitch.config.edit.Edit;
import io.ubswitch.perf.soak.load.Order;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Draws faults. It never kills s0 or h0, so that a leak in them has the whole run to show. */
final class Chaos {
    /** The faults of one round, which overlap. */
    record Strike(List<Fault> faults, long lengthNs) {
        static final Strike NONE = new Strike(List.of(), 0);

        Fault.Harm harm() {
            return faults.stream()
                    .map(Fault::harm)
                    .max(Comparator.naturalOrder())
                    .orElse(Fault.Harm.NONE);
        }

        boolean mangles() {
            return faults.stream().anyMatch(fault -> fault.harm() == Fault.Harm.MANGLING);
        }
    }

    private final Testbed testbed;
    private final SplittableRandom random;
    private final List<Supplier<Fault>> deck = new ArrayList<>();

    Chaos(Testbed testbed, long seed) {
        this.testbed = testbed;
        random = new SplittableRandom(seed);
    }

    Strike next() {
        List<Fault> faults = new ArrayList<>(List.of(draw()));
        if (random.nextBoolean()) {
            Fault second = deck.isEmpty() ? null : deck.getLast().get();
            if (second != null
                    && Collections.disjoint(second.members(), faults.getFirst().members())) {
                deck.removeLast();
                faults.add(second);
            }
        }
        // Now and then one outlasts the peer timeout.
        long ms =
                random.nextInt(10) == 0
                        ? random.nextLong(9_000, 12_000)
                        : random.nextLong(200, 4_000);
        return new Strike(faults, TimeUnit.MILLISECONDS.toNanos(ms));
    }

    /** Every kind comes once before any comes again. */
    private Fault draw() {
        if (deck.isEmpty()) {
            deck.addAll(
                    List.of(
                            () ->
                                    kill(
                                            "switch",
                                            switchAt(random.nextInt(1, Testbed.SWITCHES)).member(),
                                            Fault.Harm.OUTAGE),
                            () ->
                                    kill(
                                            "endpoint",
                                            testbed.workers()
                                                    .get(random.nextInt(1, Testbed.SWITCHES)),
                                            Fault.Harm.RESTART),
                            () -> kill("manager", testbed.manager(), Fault.Harm.NONE),
                            () -> pause("switch", anySwitch().member(), Fault.Harm.OUTAGE),
                            () -> pause("endpoint", anyWorker(), Fault.Harm.OUTAGE),
                            () -> pause("manager", testbed.manager(), Fault.Harm.NONE),
                            this::cut,
                            this::disable,
                            () ->
                                    impair(
                                            "datagram_loss",
                                            "layer:datagram,loss:3%,duplicate:2%,reorder:2%,corrupt:1%",
                                            Fault.Harm.LOSS),
                            () -> impair("frame_loss", "loss:1%,delay:1ms", Fault.Harm.LOSS),
                            () ->
                                    impair(
                                            "frame_mangling",
                                            "duplicate:2%,reorder:2%,corrupt:1%",
                                            Fault.Harm.MANGLING),
                            this::dawdle,
                            this::throttle,
                            this::churn));
            Collections.shuffle(deck, random);
        }
        return deck.removeLast().get();
    }

    private Fault kill(String role, Member member, Fault.Harm harm) {
        return new Fault(
                "kill_" + role,
                member.name(),
                Set.of(member.name()),
                harm,
                member::kill,
                () -> testbed.start(member));
    }

    private static Fault pause(String role, Member member, Fault.Harm harm) {
        return new Fault(
                "pause_" + role,
                member.name(),
                Set.of(member.name()),
                harm,
                () -> member.signal("STOP"),
                () -> member.signal("CONT"));
    }

    /** However long it lasts, RTP must get around it, and for that the manager is needed. */
    private Fault cut() {
        int first = random.nextInt(Testbed.SWITCHES);
        Switch one = switchAt(first);
        Switch other = switchAt(first + 1);
        String silence = "layer:datagram,loss:100%";
        return new Fault(
                "link_cut",
                one.name() + "-" + other.name(),
                Set.of(one.name(), other.name(), testbed.manager().name()),
                Fault.Harm.LOSS,
                () -> {
                    one.set(other.name(), "faults", silence);
                    other.set(one.name(), "faults", silence);
                },
                () -> {
                    one.unset(other.name(), "faults");
                    other.unset(one.name(), "faults");
                });
    }

    private Fault disable() {
        return setting("port_down", "admin", "disabled", Fault.Harm.OUTAGE);
    }

    private Fault impair(String kind, String faults, Fault.Harm harm) {
        return setting(
                kind, "faults", faults + ",seed:" + random.nextInt(1, Integer.MAX_VALUE), harm);
    }

    private Fault throttle() {
        return setting("slow_port", "rate", "50mbit", Fault.Harm.LOSS);
    }

    /** Sets a key on any port but a raw one. A device has no datagrams below its frames. */
    private Fault setting(String kind, String key, String value, Fault.Harm harm) {
        int index = random.nextInt(Testbed.SWITCHES);
        Switch at = switchAt(index);
        List<String> ports =
                new ArrayList<>(
                        List.of(
                                "h" + index,
                                switchAt(index + 1).name(),
                                switchAt(index + 2).name()));
        if (!value.contains("layer:datagram")) {
            at.edge().ifPresent(edge -> ports.add(edge.type()));
        }
        String port = ports.get(random.nextInt(ports.size()));
        return new Fault(
                kind,
                "%s:%s %s %s".formatted(at.name(), port, key, value),
                Set.of(at.name()),
                harm,
                () -> at.set(port, key, value),
                () -> at.unset(port, key));
    }

    private Fault dawdle() {
        Member worker = anyWorker();
        return new Fault(
                "slow_receiver",
                worker.name(),
                Set.of(worker.name()),
                Fault.Harm.LOSS,
                () -> worker.tell(new Order.Dawdle(true)),
                () -> worker.tell(new Order.Dawdle(false)));
    }

    private Fault churn() {
        int index = random.nextInt(Testbed.SWITCHES);
        Switch at = switchAt(index);
        String port = switchAt(index + 1).name();

        Fault.Action changes =
                () -> {
                    at.commit(
                            new Edit.AddPort("spare", testbed.sparePort(), false),
                            new Edit.AddRoute("0x700000/8", List.of("spare")),
                            new Edit.SetPort(
                                    port,
                                    Map.of("weights", "0:3,1:5", "queue-limit", "1MiB"),
                                    List.of(),
                                    false),
                            new Edit.SetSwitch(Map.of("adaptive", "true"), List.of()));
                    at.commit(
                            new Edit.DeletePort("spare", true, false),
                            new Edit.SetPort(
                                    port, Map.of(), List.of("weights", "queue-limit"), false),
                            new Edit.SetSwitch(Map.of(), List.of("adaptive")));
                };
        return new Fault(
                "config_churn",
                at.name(),
                Set.of(at.name()),
                Fault.Harm.NONE,
                Fault.Action.NONE,
                changes,
                Fault.Action.NONE);
    }

    private Switch switchAt(int index) {
        return testbed.switches().get(index % Testbed.SWITCHES);
    }

    private Switch anySwitch() {
        return switchAt(random.nextInt(Testbed.SWITCHES));
    }

    private Member anyWorker() {
        return testbed.workers().get(random.nextInt(Testbed.SWITCHES));
    }
}
