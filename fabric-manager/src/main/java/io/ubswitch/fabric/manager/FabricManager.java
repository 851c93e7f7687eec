package io.ubswitch.fabric.manager;

import io.ubswitch.fabric.discovery.Calls;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.ScanPacket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a fabric addressed and routed. It works in {@linkplain Round rounds}: one at each link
 * event, and one at each sweep, since events get lost too. Its state and its effects follow from
 * its settings, the stored CNAs and the events alone.
 */
public final class FabricManager {
    /**
     * An entry of the log: the time, which never goes back, and what has arrived by then.
     *
     * @param isNewGateway whether the manager has just been joined to its switch, perhaps again
     */
    public record Event(long nowNs, boolean isNewGateway, List<ScanPacket> arrived) {}

    /** With these attempts a node has three quarters of a second to answer. */
    private static final int PATIENCE = 4;

    /** Between rounds, so that a burst of events costs one and a flapping link not a whole core. */
    private static final long PAUSE_NS = 10_000_000;

    private final ManagerSettings settings;
    private final List<Effect> effects = new ArrayList<>();
    private final Calls calls = new Calls(packet -> effects.add(new Effect.Send(packet)), PATIENCE);
    private final Diary diary = new Diary(effects::add);
    private final Round.Memory memory;
    private @Nullable Round round;
    private boolean hasNews = true;
    private boolean wasCutShort;
    private long restedSinceNs = -PAUSE_NS;
    private long deadlineNs;

    /** The stored CNAs are those of the last {@link Effect.Store}. Time is counted from zero. */
    public FabricManager(ManagerSettings settings, Map<Guid, Integer> stored) {
        this.settings = settings;
        memory = new Round.Memory(new AddressBook(settings, stored, diary));
    }

    public List<Effect> apply(Event event) {
        long nowNs = event.nowNs();
        hasNews |= event.isNewGateway();
        for (ScanPacket packet : event.arrived()) {
            hasNews |= !packet.pdu().isReply() || calls.onReply(packet.pdu());
        }
        // The news probably explains the missing reply. Every other round may end, whatever comes.
        boolean isStale = round != null && hasNews && !wasCutShort && calls.isRetrying();
        if (isStale || (round == null && nowNs >= nextRoundNs())) {
            wasCutShort = isStale;
            hasNews = false;
            calls.cancel();
            round = new Round(settings, calls, memory, diary, effects::add, nowNs);
        }
        deadlineNs = calls.poll(nowNs);
        if (round != null && round.isOver()) {
            hasNews |= round.needsAnother();
            round = null;
            restedSinceNs = nowNs;
        }
        List<Effect> due = List.copyOf(effects);
        effects.clear();
        return due;
    }

    /** When the next event is needed, even if nothing arrives. */
    public long nextDeadlineNs() {
        return round == null ? nextRoundNs() : deadlineNs;
    }

    private long nextRoundNs() {
        return restedSinceNs + (hasNews ? PAUSE_NS : settings.sweepNs());
    }
}
