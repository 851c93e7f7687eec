package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.RemoteSegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A peer, with the slots that work on it. */
final class Partner {
    static final String SEGMENT = "soak-memory";

    private static final Duration IMPORT_TIMEOUT = Duration.ofSeconds(30);

    /** So many slots have ranges of one size, and use either RTP or the other transports. */
    private record Group(int slots, int bytes, boolean isRtp) {}

    /** Small requests are by far the most, since they cost the most for each byte. */
    private static final List<Group> GROUPS =
            List.of(
                    new Group(96, 256, true),
                    new Group(24, 256, false),
                    new Group(4, 16 << 10, true),
                    new Group(1, 16 << 10, false),
                    new Group(1, 1 << 20, true));

    /** What one host has of another's segment. */
    static final long SHARE_BYTES =
            GROUPS.stream()
                    .mapToLong(group -> (long) group.slots * (group.bytes + Slot.MARGIN))
                    .sum();

    /** A Jetty, and the requests to draw from for it. */
    record Way(Service service, Jfs jetty, List<Kind> mix) {}

    /** What was imported from one life of the peer. */
    record Target(Order.Peer peer, RemoteSegment segment, RemoteJetty inbox) {}

    private final Context context;
    private final int token;
    private final List<Slot> slots = new ArrayList<>();
    private final Set<Service> untried = new HashSet<>();
    private @Nullable Target target;

    Partner(Context context, Order.Attach self, int host, Ledger ledger) {
        this.context = context;
        token = self.token();
        var seeds =
                new SplittableRandom(
                        self.seed() * 31 + (self.life() << 8 | self.host() << 4 | host));
        long offset = self.host() * SHARE_BYTES;
        for (Group group : GROUPS) {
            for (int i = 0; i < group.slots; i++) {
                var range = new Range(context, offset, group.bytes + Slot.MARGIN);
                var numbering =
                        new Numbering(self.life(), new Books.Origin(self.host(), slots.size()));
                slots.add(
                        new Slot(
                                range,
                                numbering,
                                group.isRtp,
                                seeds.split(),
                                ledger,
                                untried::remove));
                offset += range.bytes();
            }
        }
    }

    /** Imports anew if the peer has been restarted. */
    void load(Order.Peer peer, List<Way> ways) throws FabricException, InterruptedException {
        if (target == null || target.peer.life() != peer.life()) {
            target =
                    new Target(
                            peer,
                            context.importSegment(peer.cna(), SEGMENT, token, IMPORT_TIMEOUT),
                            context.importJetty(peer.cna(), Inbox.NAME, token, IMPORT_TIMEOUT));
        }
        untried.clear();
        ways.forEach(way -> untried.add(way.service));
        for (Slot slot : slots) {
            slot.start(target, ways);
        }
    }

    void halt() {
        slots.forEach(Slot::halt);
    }

    /** The services that have not succeeded in this round. */
    Stream<String> untried(int host) {
        return untried.stream().map(service -> service + " to h" + host);
    }

    Stream<Books.Sent> sent() {
        return slots.stream().flatMap(slot -> slot.sent().stream());
    }
}
