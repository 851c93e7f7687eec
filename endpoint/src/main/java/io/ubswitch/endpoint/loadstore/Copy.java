package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.loadstore.Message.Verb;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One holder's copy of one range, and the cache actions of section 8.2.6 that follow a change. */
final class Copy {
    private final int range;
    private final Conversation conversation;
    private final Holder.Port port;
    private final BitSet dirtyLines = new BitSet();
    private final List<Claim> claims = new ArrayList<>();
    private Ownership held = Ownership.INVALID;

    /** The most that a recall leaves it. */
    private Ownership allowed = Ownership.WRITE;

    private boolean hasData;
    private boolean isAsking;
    private boolean isTransferring;
    private boolean isNewlyGranted;
    private boolean isLeaving;
    private int accesses;

    Copy(int range, Conversation conversation, Holder.Port port) {
        this.range = range;
        this.conversation = conversation;
        this.port = port;
    }

    Ownership held() {
        return held;
    }

    boolean isDirty() {
        return !dirtyLines.isEmpty();
    }

    boolean hasClaims() {
        return !claims.isEmpty();
    }

    /** A Writeback reads the cache as its packets leave, so stores wait for it. */
    boolean permits(Ownership needed) {
        return hasData
                && held.covers(needed)
                && allowed.covers(needed)
                && !(isTransferring && needed == Ownership.WRITE);
    }

    void onStored(int firstLine, int endLine) {
        dirtyLines.set(firstLine, endLine);
    }

    void add(Claim claim) {
        claims.add(claim);
        advance();
    }

    void drop(Claim access) {
        if (access.isMet) {
            accesses--;
        } else {
            claims.remove(access);
        }
        advance();
    }

    /** Returns false if it had not asked. */
    boolean onGrant(Ownership granted) {
        if (!isAsking || held.covers(granted)) {
            return false;
        }
        held = granted;
        isAsking = false;
        isNewlyGranted = true;
        advance();
        return true;
    }

    void onRecall(Ownership kept) {
        // A recall may have crossed a RELEASE that answers it.
        if (!kept.covers(held)) {
            allowed = allowed.atMost(kept);
            advance();
        }
    }

    /** The fetch has arrived, or the Writebacks are acknowledged. */
    void onTransferred() {
        isTransferring = false;
        hasData = true;
        dirtyLines.clear();
        advance();
    }

    /** From now on it only writes back. */
    void leave() {
        isLeaving = true;
        advance();
    }

    private void advance() {
        if (isTransferring) {
            return;
        }
        if (isLeaving) {
            tryWriteBack();
        } else if (held != Ownership.INVALID && !hasData) {
            isTransferring = true;
            port.fetch(range);
        } else {
            // Those who waited for a grant go before a recall, or rivals could starve each other.
            if (isNewlyGranted) {
                isNewlyGranted = false;
                meetWishes();
            }
            if (!owesAnything() || (accesses == 0 && trySettle())) {
                meetWishes();
                askForTheRest();
            }
        }
    }

    private boolean owesAnything() {
        return allowed != Ownership.WRITE
                || claims.stream().anyMatch(claim -> claim.kind == Claim.Kind.CESSION);
    }

    /** Gives up what the Home or a local cession asks for, unless it has to write back first. */
    private boolean trySettle() {
        if (tryWriteBack()) {
            return false;
        }
        Ownership kept = held.atMost(allowed);
        for (Claim claim : claims) {
            // A RELEASE of its own accord could cross the grant that it is waiting for.
            if (claim.kind == Claim.Kind.CESSION && !isAsking) {
                kept = kept.atMost(claim.ownership);
            }
        }
        allowed = Ownership.WRITE;
        if (kept != held) {
            held = kept;
            hasData = kept != Ownership.INVALID;
            port.send(conversation.next(Verb.RELEASE, range, kept, null));
        }
        for (Claim claim : claims) {
            claim.isMet = claim.kind == Claim.Kind.CESSION && claim.ownership.covers(held);
        }
        claims.removeIf(claim -> claim.isMet);
        return true;
    }

    private boolean tryWriteBack() {
        isTransferring = isDirty();
        if (isTransferring) {
            port.writeBack(range, dirtyLines);
        }
        return isTransferring;
    }

    private void meetWishes() {
        for (Claim claim : claims) {
            if (claim.kind != Claim.Kind.CESSION && held.covers(claim.ownership)) {
                claim.isMet = true;
                accesses += claim.kind == Claim.Kind.ACCESS ? 1 : 0;
            }
        }
        claims.removeIf(claim -> claim.isMet);
    }

    private void askForTheRest() {
        Ownership wanted = held;
        for (Claim claim : claims) {
            if (claim.kind != Claim.Kind.CESSION && claim.ownership.covers(wanted)) {
                wanted = claim.ownership;
            }
        }
        if (wanted != held && !isAsking) {
            isAsking = true;
            port.send(conversation.next(Verb.ACQUIRE, range, wanted, null));
        }
    }
}
