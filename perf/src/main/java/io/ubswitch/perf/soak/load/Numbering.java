package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.service.TransportMode;
import java.util.Optional;

/** Labels the messages of one slot. */
final class Numbering {
    private final Books.Origin origin;
    private Label answered;
    private Label unanswered;
    private boolean isInStep;
    private int confirmed;

    Numbering(int life, Books.Origin origin) {
        this.origin = origin;
        answered = new Label(life, origin.slot(), true, false, 0);
        unanswered = new Label(life, origin.slot(), false, false, 0);
    }

    int slot() {
        return origin.slot();
    }

    Label nextUnanswered(TransportMode transport) {
        unanswered = unanswered.nextOver(transport);
        return unanswered;
    }

    Label nextAnswered() {
        answered = new Label(answered.life(), slot(), true, !isInStep, answered.serial() + 1);
        isInStep = false;
        return answered;
    }

    /** The last answered message has succeeded. */
    void confirm() {
        confirmed = answered.bits();
        isInStep = true;
    }

    /** The receiver may have restarted, or may have had a message that failed. */
    void forget() {
        confirmed = 0;
        isInStep = false;
    }

    Optional<Books.Sent> sent(Order.Peer peer) {
        return confirmed == 0
                ? Optional.empty()
                : Optional.of(
                        new Books.Sent(
                                origin, peer.host(), peer.life(), confirmed, answered.bits()));
    }
}
