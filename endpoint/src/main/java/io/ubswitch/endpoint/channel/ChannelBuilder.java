package io.ubswitch.endpoint.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a new member; get one from {@link MemoryChannel#builder}. All members of a
 * channel must give the same. It belongs to one thread at a time.
 */
public final class ChannelBuilder {
    private static final String JETTY_PREFIX = "channel/";
    private static final int MAX_NAME_BYTES = 240;
    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

    private final Context context;
    private final String name;
    private int token;
    private boolean isTotallyOrdered;
    private @Nullable Boolean needsMajority;
    private Duration timeout = Duration.ofSeconds(5);

    ChannelBuilder(Context context, String name) {
        int bytes = name.getBytes(UTF_8).length;
        if (bytes < 1 || bytes > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(
                    "a channel's name has 1 to %d bytes, not %d".formatted(MAX_NAME_BYTES, bytes));
        }
        this.context = requireNonNull(context);
        this.name = name;
    }

    /** The value that members must present; by default 0. It opens every page. */
    public ChannelBuilder token(int value) {
        token = value;
        return this;
    }

    /** Whether all readers see the puts of all writers in one order; by default not. */
    public ChannelBuilder totalOrder(boolean value) {
        isTotallyOrdered = value;
        return this;
    }

    /**
     * Whether a member stops when it loses most of the others at once, as when its link is cut. Of
     * two halves, the one with the oldest member goes on. Otherwise each part goes on by itself. By
     * default it does so in a totally ordered channel.
     */
    public ChannelBuilder needsMajority(boolean value) {
        needsMajority = value;
        return this;
    }

    /**
     * How long a member may be silent before the rest go on without it: 100 ms to a day, by default
     * 5 seconds. The context's peer timeout ends it sooner, if that is shorter.
     */
    public ChannelBuilder timeout(Duration value) {
        if (value.compareTo(SHORTEST_TIMEOUT) < 0 || value.compareTo(LONGEST_TIMEOUT) > 0) {
            throw new IllegalArgumentException(
                    "a channel's timeout is 100 ms to a day, not " + value);
        }
        timeout = value;
        return this;
    }

    /**
     * Starts a channel whose only member is this context.
     *
     * @throws IllegalArgumentException if the context is a member of a channel of this name
     */
    public MemoryChannel create() {
        Parts parts = assemble();
        parts.pump.node.found();
        parts.pump.node.advance();
        return start(parts.pump);
    }

    /**
     * Joins through any member, which need not have started yet.
     *
     * @throws FabricException if the channel is full, has other settings or another token, or has
     *     not admitted this member in time
     * @throws IllegalArgumentException if the context is a member of a channel of this name
     */
    public MemoryChannel join(int memberCna, Duration patience)
            throws FabricException, InterruptedException {
        long endNs = System.nanoTime() + Checks.timeoutNs(patience);
        RemoteJetty contact = context.importJetty(memberCna, JETTY_PREFIX + name, token, patience);
        Parts parts = assemble();
        Rounds rounds = parts.pump.node.rounds;
        parts.pump.node.apply(parts.switchboard.connect(contact));
        MemoryChannel channel = start(parts.pump);
        try {
            parts.pump.await(
                    () ->
                            rounds.hasJoined()
                                    || parts.switchboard.applicationFault() != Syndrome.NONE,
                    endNs - System.nanoTime());
            if (!rounds.hasJoined()) {
                throw notAdmitted(parts.pump.call(parts.switchboard::applicationFault), memberCna);
            }
            return channel;
        } catch (FabricException | InterruptedException | RuntimeException failure) {
            channel.close();
            throw failure;
        }
    }

    private record Parts(Switchboard switchboard, Pump pump) {}

    private Parts assemble() {
        long id = new SecureRandom().nextLong(1, 1L << Kind.ID_BITS);
        var terms =
                new Terms(
                        isTotallyOrdered,
                        Objects.requireNonNullElse(needsMajority, isTotallyOrdered),
                        timeout.toNanos());
        var slots = new Slots(new LazyMemory());
        var switchboard = new Switchboard(context, JETTY_PREFIX + name, token, id, slots);
        var node =
                new Node(
                        new Member(id, context.cna(), 0, switchboard.address()),
                        terms,
                        slots,
                        switchboard);
        return new Parts(
                switchboard,
                new Pump(title(), node, switchboard, !context.isCallerDriven(), terms.timeoutNs()));
    }

    private MemoryChannel start(Pump pump) {
        pump.start("ubswitch-channel-0x%06X".formatted(context.cna()));
        return new MemoryChannel(pump);
    }

    private FabricException notAdmitted(Syndrome fault, int memberCna) {
        Syndrome cause = fault == Syndrome.NONE ? Syndrome.RESPONSE_TIMEOUT : fault;
        return new FabricException(
                "cannot join %s through peer 0x%06X: %s"
                        .formatted(title(), memberCna, cause.describe()),
                cause,
                memberCna);
    }

    private String title() {
        return "the channel \"" + name + "\"";
    }
}
