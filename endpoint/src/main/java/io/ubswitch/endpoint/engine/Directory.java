package io.ubswitch.endpoint.engine;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.endpoint.engine.NameMessage.Answer;
import io.ubswitch.endpoint.engine.NameMessage.Question;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.support.IdTable;
import io.ubswitch.endpoint.transaction.Peer;
import io.ubswitch.endpoint.transport.Connection;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.Transport;
import io.ubswitch.status.Syndrome;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The names that this endpoint has published, and its questions about other endpoints' names. */
public final class Directory {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_NAMES = 2 * IdTable.MAX_ENTRIES;

    /** Segments and Jetties have separate names. */
    public record Name(int kind, String text) {
        /** Asks only whether the peer is there. */
        public static final Name PEER = new Name(0, "");

        public static Name ofSegment(String text) {
            return new Name(1, checked(text));
        }

        public static Name ofJetty(String text) {
            return new Name(2, checked(text));
        }

        private static String checked(String text) {
            int bytes = text.getBytes(UTF_8).length;
            if (bytes == 0 || bytes > MAX_NAME_BYTES) {
                throw new IllegalArgumentException(
                        "a name has 1 to %d bytes of UTF-8, not %d"
                                .formatted(MAX_NAME_BYTES, bytes));
            }
            if (!UTF_8.newEncoder().canEncode(text)) {
                throw new IllegalArgumentException("a name cannot hold half a surrogate pair");
            }
            return text;
        }
    }

    /** A TokenID or a Jetty id, with a segment's range. Tokens are never given out. */
    public record Entry(int id, long address, long length) {}

    private final Transport<Peer> transport;
    private final Profile profile;
    private final RandomGenerator random;
    private final Map<Name, Entry> published = new HashMap<>();
    private final List<Lookup> lookups = new ArrayList<>();

    /**
     * Lookups go by the channel of the given profile, which shows which life of the peer answers.
     */
    Directory(Transport<Peer> transport, Profile profile, RandomGenerator random) {
        this.profile = profile;
        this.transport = transport;
        this.random = random;
        transport.datagrams().listen(NameMessage.JETTY, this::onMessage);
    }

    public void publish(Name name, Entry entry) {
        if (published.size() == MAX_NAMES) {
            throw new IllegalStateException("a context publishes at most " + MAX_NAMES + " names");
        }
        if (published.putIfAbsent(name, entry) != null) {
            throw new IllegalArgumentException(
                    "the name \"%s\" is taken; close what has it, or choose another"
                            .formatted(name.text()));
        }
    }

    public void withdraw(Name name) {
        published.remove(name);
    }

    /** The names of each published object, sorted. */
    public Map<Entry, List<String>> namesByEntry() {
        Map<Entry, List<String>> names = new HashMap<>();
        published.forEach(
                (name, entry) ->
                        names.computeIfAbsent(entry, _ -> new ArrayList<>()).add(name.text()));
        names.values().forEach(texts -> texts.sort(null));
        return names;
    }

    public Lookup ask(int peerCna, Name name) {
        var lookup = new Lookup(peerCna, new Question(random.nextLong(), name));
        lookups.add(lookup);
        return lookup;
    }

    /** Stops asking, and returns why the lookup has not finished, or NONE if it has. */
    public Syndrome end(Lookup lookup) {
        lookups.remove(lookup);
        if (lookup.isDone()) {
            return Syndrome.NONE;
        }
        if (!transport.environment().network.isUp()) {
            return Syndrome.LINK_DOWN;
        }
        return lookup.wasAnswered ? Syndrome.NAME_NOT_PUBLISHED : Syndrome.PEER_UNREACHABLE;
    }

    void onLinkUp() {
        lookups.forEach(lookup -> lookup.timer.stop());
    }

    /** Asks the questions that are due, and returns the next deadline. */
    long poll(long nowNs) {
        long deadlineNs = NO_DEADLINE;
        for (int i = 0; i < lookups.size(); i++) {
            Lookup lookup = lookups.get(i);
            Connection<Peer> connection = connectionTo(lookup.peerCna);
            if (connection != null && !lookup.isDone()) {
                poll(lookup, connection, nowNs);
                deadlineNs = Math.min(deadlineNs, lookup.timer.deadlineNs());
            }
        }
        return deadlineNs;
    }

    private void poll(Lookup lookup, Connection<Peer> connection, long nowNs) {
        if (lookup.wasAsked != connection.isSetUp()) {
            lookup.timer.stop();
            lookup.wasAnswered = false;
        }
        boolean isFirst = !lookup.timer.isRunning();
        if (lookup.timer.poll(nowNs) || isFirst) {
            connection.call();
            lookup.wasAsked = connection.isSetUp();
            if (lookup.wasAsked) {
                transport
                        .datagrams()
                        .send(profile, lookup.peerCna, NameMessage.JETTY, lookup.question.encode());
            }
        }
    }

    private boolean onMessage(Packet carrier, ByteBuffer bytes) {
        NameMessage message = NameMessage.decode(bytes);
        if (message instanceof Question question) {
            Entry entry = published.get(question.name());
            var answer = new Answer(question.nonce(), transport.incarnation(), entry);
            transport.datagrams().reply(carrier, NameMessage.JETTY, answer.encode());
        } else if (message instanceof Answer answer) {
            for (Lookup lookup : lookups) {
                if (lookup.peerCna == carrier.source()
                        && lookup.question.nonce() == answer.nonce()) {
                    onAnswer(lookup, answer);
                }
            }
        }
        return message != null;
    }

    /** An answer counts only from the life of the peer that the channel leads to. */
    private void onAnswer(Lookup lookup, Answer answer) {
        Connection<Peer> connection = connectionTo(lookup.peerCna);
        if (connection != null
                && connection.isSetUp()
                && !connection.leadsPast(answer.incarnation())) {
            lookup.wasAnswered = true;
            transport.onPeerLife(lookup.peerCna, answer.incarnation());
            if (answer.entry() != null || lookup.question.name().equals(Name.PEER)) {
                lookup.result = answer;
            }
        }
    }

    private @Nullable Connection<Peer> connectionTo(int peerCna) {
        return (Connection<Peer>) transport.conduitTo(peerCna, profile.key());
    }
}
