package io.ubswitch.endpoint.loadstore;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.loadstore.Message.Verb;
import io.ubswitch.status.Syndrome;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One node's session with a Home: its lease, and its copies of ranges.
 *
 * <p>It counts a lease from when it asked, and the Home from when it was asked, so it stops using
 * its copies before the Home gives them to another. An ended session never resumes.
 */
final class Holder {
    private static final long JOIN_PAUSE_NS = 20_000_000;
    private static final int RENEWALS_PER_LEASE = 8;

    /** It leaves this fraction of a lease unused, for clocks that run at different rates. */
    private static final int DRIFT_DIVISOR = 8;

    private static final long NEVER = Long.MAX_VALUE;

    /** What the holder does to the world. No method may call it back. */
    interface Port {
        void send(Message message);

        /** Starts to copy a range from the Home; {@link #onTransferred} follows. */
        void fetch(int range);

        /** Starts to copy these lines to the Home; {@link #onTransferred} follows. */
        void writeBack(int range, BitSet lines);
    }

    enum Phase {
        JOINING,
        ACTIVE,
        LEAVING,
        ENDED
    }

    private final Conversation conversation;
    private final Port port;
    private final BitSet dirtyRanges = new BitSet();
    private @Nullable Admission admission;
    private @Nullable Copy[] copies = new Copy[0];
    private Phase phase = Phase.JOINING;
    private Syndrome cause = Syndrome.RESPONSE_TIMEOUT;
    private long nextAskNs;
    private long expiresAtNs = NEVER;

    Holder(long session, Port port) {
        conversation = new Conversation(session);
        this.port = port;
    }

    Phase phase() {
        return phase;
    }

    /** Why it is not active. */
    Syndrome cause() {
        return cause;
    }

    /** There is one once it has been active. */
    Admission admission() {
        return requireNonNull(admission);
    }

    /** The ranges with stores that the Home has not acknowledged; once it has ended, lost ones. */
    int[] dirtyRanges() {
        return dirtyRanges.stream().toArray();
    }

    boolean isClean() {
        return dirtyRanges.isEmpty();
    }

    long nextDeadlineNs() {
        return phase == Phase.ENDED ? NEVER : Math.min(nextAskNs, expiresAtNs);
    }

    Ownership ownership(int range, long nowNs) {
        Copy copy = copies[range];
        return copy == null || phase == Phase.ENDED || nowNs >= expiresAtNs
                ? Ownership.INVALID
                : copy.held();
    }

    /** Whether an access can go ahead now without a claim. */
    boolean permits(int range, Ownership needed, long nowNs) {
        Copy copy = copies[range];
        return copy != null && phase == Phase.ACTIVE && nowNs < expiresAtNs && copy.permits(needed);
    }

    /** Follows a store to these lines of a range, which was permitted or had its claim met. */
    void onStored(int range, int firstLine, int endLine) {
        copyOf(range).onStored(firstLine, endLine);
        dirtyRanges.set(range);
    }

    /** Once the claim is met, one access can go ahead if the holder is still active. */
    Claim claim(int range, Ownership needed) {
        return add(new Claim(Claim.Kind.ACCESS, range, needed));
    }

    /** Ends such a claim, met or not. */
    void drop(Claim access) {
        if (phase == Phase.ACTIVE) {
            copyOf(access.range).drop(access);
        }
    }

    void prefetch(int range, Ownership needed) {
        Copy copy = copyOf(range);
        if (!copy.held().covers(needed) && !copy.hasClaims()) {
            add(new Claim(Claim.Kind.PREFETCH, range, needed));
        }
    }

    /** Writes a range back, and keeps no more than this. */
    Claim cede(int range, Ownership kept) {
        var cession = new Claim(Claim.Kind.CESSION, range, kept);
        cession.isMet = copies[range] == null;
        return cession.isMet ? cession : add(cession);
    }

    /** Refuses further accesses, writes everything back, and then ends. */
    void leave(Syndrome reason) {
        if (phase == Phase.JOINING || phase == Phase.ACTIVE) {
            phase = Phase.LEAVING;
            cause = reason;
            for (Copy copy : copies) {
                if (copy != null) {
                    copy.leave();
                }
            }
            endIfAllIsBack();
        }
    }

    /** Ends at once. The Home need not wait for the lease if it hears of it. */
    void end(Syndrome reason) {
        if (phase != Phase.ENDED) {
            phase = Phase.ENDED;
            cause = reason;
            port.send(Message.unnumbered(Verb.LEAVE, conversation.session, isClean() ? 0 : 1));
        }
    }

    void onTime(long nowNs) {
        if (nowNs >= expiresAtNs) {
            end(Syndrome.LEASE_EXPIRED);
        } else if (nowNs >= nextAskNs && phase == Phase.JOINING) {
            nextAskNs = NEVER;
            port.send(Message.unnumbered(Verb.JOIN, conversation.session, nowNs));
        } else if (nowNs >= nextAskNs && phase != Phase.ENDED) {
            nextAskNs = nowNs + leaseNs() / RENEWALS_PER_LEASE;
            port.send(conversation.next(Verb.RENEW, nowNs));
        }
    }

    void onTransferred(int range, long nowNs) {
        // An acknowledged Writeback is in the Home's memory, whatever has become of the lease.
        dirtyRanges.clear(range);
        onTime(nowNs);
        if (phase != Phase.ENDED) {
            copyOf(range).onTransferred();
            endIfAllIsBack();
        }
    }

    void onMessage(Message message, long nowNs) {
        onTime(nowNs);
        if (phase == Phase.ENDED || message.session() != conversation.session) {
            return;
        }
        if (message.verb() != Verb.REFUSE) {
            Conversation.Turn turn = conversation.take(message);
            if (turn == Conversation.Turn.AFTER_A_GAP) {
                end(Syndrome.LEASE_EXPIRED);
            } else if (turn == Conversation.Turn.NEXT && !tryHandle(message, nowNs)) {
                end(Syndrome.RESPONSE_INVALID);
            }
        } else if (phase == Phase.JOINING) {
            cause = Syndrome.MEMORY_UNAVAILABLE;
            nextAskNs = nowNs + JOIN_PAUSE_NS;
        } else {
            end(Syndrome.LEASE_EXPIRED);
        }
    }

    private boolean tryHandle(Message message, long nowNs) {
        if ((phase == Phase.JOINING) != (message.verb() == Verb.WELCOME)) {
            return false;
        }
        long value = message.value();
        Copy copy = value >= 0 && value < copies.length ? copies[(int) value] : null;
        switch (message.verb()) {
            case WELCOME -> {
                admission = message.admission();
                copies = new Copy[admission().terms().rangeCount()];
                phase = Phase.ACTIVE;
                nextAskNs = nowNs + leaseNs() / RENEWALS_PER_LEASE;
                extendLease(value, nowNs);
            }
            case RENEWED -> extendLease(value, nowNs);
            case DISMISS -> leave(Syndrome.MEMORY_RECALLED);
            case GRANT -> {
                return copy != null && copy.onGrant(message.ownership());
            }
            case RECALL -> {
                if (copy == null) {
                    return false;
                }
                copy.onRecall(message.ownership());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void extendLease(long askedAtNs, long nowNs) {
        expiresAtNs = Math.min(askedAtNs, nowNs) + leaseNs() - leaseNs() / DRIFT_DIVISOR;
        onTime(nowNs);
    }

    private void endIfAllIsBack() {
        if (phase == Phase.LEAVING && isClean()) {
            end(cause);
        }
    }

    private long leaseNs() {
        return admission().terms().leaseNs();
    }

    private Claim add(Claim claim) {
        if (phase == Phase.ACTIVE) {
            copyOf(claim.range).add(claim);
        }
        return claim;
    }

    private Copy copyOf(int range) {
        Copy copy = copies[range];
        if (copy == null) {
            copy = new Copy(range, conversation, port);
            copies[range] = copy;
        }
        return copy;
    }
}
