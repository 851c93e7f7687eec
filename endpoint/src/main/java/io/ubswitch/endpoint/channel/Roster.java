package io.ubswitch.endpoint.channel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who belongs to the channel, as one member sees it. Whoever has departed never comes back. */
final class Roster {
    static final int MAX_MEMBERS = 16;

    /** Far more than can depart between the rounds of two members that still talk. */
    static final int MAX_DEPARTURES = 64;

    /** The other members. */
    final List<Peer> peers = new ArrayList<>();

    private final Line.Exchange exchange;
    private final List<Departure> departures = new ArrayList<>();

    /**
     * The last list of members that ran, and those agreed since, which may be running elsewhere.
     */
    private final List<List<Member>> electorates = new ArrayList<>();

    private final List<Member> expelled = new ArrayList<>();
    private Member self;

    Roster(Member self, Line.Exchange exchange) {
        this.self = self;
        this.exchange = exchange;
    }

    Member self() {
        return self;
    }

    /** All members, the oldest first. */
    List<Member> members() {
        List<Member> members = new ArrayList<>(List.of(self));
        peers.forEach(peer -> members.add(peer.member));
        members.sort(Member.BY_AGE);
        return members;
    }

    List<Departure> departures() {
        return List.copyOf(departures);
    }

    /** The CNAs of those that have failed and have not joined again. */
    List<Integer> failedCnas() {
        Map<Integer, Boolean> hasFailed = new TreeMap<>();
        departures.forEach(departure -> hasFailed.put(departure.cna(), departure.hasFailed()));
        members().forEach(member -> hasFailed.remove(member.cna()));
        return hasFailed.keySet().stream().filter(hasFailed::get).toList();
    }

    @Nullable Peer find(long id) {
        for (int i = 0; i < peers.size(); i++) {
            if (peers.get(i).member.id() == id) {
                return peers.get(i);
            }
        }
        return null;
    }

    boolean hasDeparted(long id) {
        return departures.stream().anyMatch(departure -> departure.id() == id);
    }

    void add(Member member) {
        peers.add(new Peer(member, exchange.connect(member)));
    }

    void remove(Peer peer, long round, boolean hasFailed) {
        peers.remove(peer);
        peer.line.close();
        note(new Departure(peer.member.id(), peer.member.cna(), round, hasFailed));
        if (hasFailed) {
            expelled.add(peer.member);
        }
    }

    /**
     * Takes over the arrivals and departures that another knows, and says if the members changed.
     */
    boolean merge(Report report) {
        List<Member> before = members();
        for (Departure departure : report.departures()) {
            Peer peer = find(departure.id());
            if (peer != null) {
                remove(peer, departure.round(), departure.hasFailed());
            } else if (!hasDeparted(departure.id())) {
                note(departure);
            }
        }
        for (Member member : report.members()) {
            if (member.id() == self.id()) {
                self = self.admittedIn(member.rank());
            } else if (find(member.id()) == null && !hasDeparted(member.id())) {
                add(member);
            }
        }
        // Two members may each have admitted a sixteenth.
        while (peers.size() >= MAX_MEMBERS) {
            Peer youngest =
                    Collections.max(peers, Comparator.comparing(p -> p.member, Member.BY_AGE));
            remove(youngest, report.round(), false);
            exchange.refuse(youngest.member, Ending.FULL);
        }
        return !members().equals(before);
    }

    /** Whether no other part of the channel can go on as well. */
    boolean hasMajority() {
        return electorates.stream().allMatch(this::hasMajorityOf);
    }

    void onAgreed() {
        electorates.add(members());
    }

    /** Only a majority tells those that it gave up, lest one deaf member stop all the rest. */
    void onRunning() {
        if (hasMajority()) {
            expelled.forEach(member -> exchange.refuse(member, Ending.EXPELLED));
        }
        expelled.clear();
        electorates.clear();
        onAgreed();
    }

    /** Those that left have no vote. Of two halves, the one with the oldest member wins. */
    private boolean hasMajorityOf(List<Member> electorate) {
        List<Member> voters = electorate.stream().filter(member -> !hasLeft(member)).toList();
        long margin = 2 * voters.stream().filter(this::isPresent).count() - voters.size();
        return margin > 0 || (margin == 0 && isPresent(voters.getFirst()));
    }

    private boolean isPresent(Member member) {
        return member.id() == self.id() || find(member.id()) != null;
    }

    private boolean hasLeft(Member member) {
        return !isPresent(member)
                && departures.stream()
                        .anyMatch(gone -> gone.id() == member.id() && !gone.hasFailed());
    }

    private void note(Departure departure) {
        departures.add(departure);
        departures.sort(Comparator.comparingLong(Departure::round));
        if (departures.size() > MAX_DEPARTURES) {
            departures.removeFirst();
        }
    }
}
