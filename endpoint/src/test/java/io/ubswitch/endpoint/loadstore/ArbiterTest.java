package io.ubswitch.endpoint.loadstore;

import static io.ubswitch.endpoint.loadstore.Ownership.INVALID;
import static io.ubswitch.endpoint.loadstore.Ownership.READ;
import static io.ubswitch.endpoint.loadstore.Ownership.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.loadstore.Message.Verb;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Home's decisions, against scripted holders. */
class ArbiterTest implements Arbiter.Port {
    private static final Terms TERMS = new Terms(4096, 1024, 1000);

    private final List<String> actions = new ArrayList<>();
    private final Arbiter arbiter = new Arbiter(TERMS, 2, this);
    private final Conversation first = new Conversation(1);
    private final Conversation second = new Conversation(2);
    private long nowNs;

    @BeforeEach
    void twoJoinAndAThirdIsRefused() {
        for (long session = 1; session <= 3; session++) {
            arbiter.onMessage(Message.unnumbered(Verb.JOIN, session, 0), 0);
        }
        expect("WELCOME 1 INVALID; WELCOME 2 INVALID; REFUSE 3 INVALID");
    }

    @Test
    void aSilentHolderIsFencedAtTheEndOfItsLeaseAndBeforeTheNextGrant() {
        contend();
        nowNs = 999;
        hear(second, Verb.RENEW, INVALID);
        expect("RENEWED 2 INVALID");
        assertThat(arbiter.nextDeadlineNs()).isEqualTo(1000);
        arbiter.onTime(1000);
        expect("fence 1 false; GRANT 2 READ");
    }

    @Test
    void aHolderThatRenewsButIgnoresARecallLosesItsLease() {
        contend();
        for (nowNs = 500; nowNs <= 7000; nowNs += 500) {
            hear(first, Verb.RENEW, INVALID);
            hear(second, Verb.RENEW, INVALID);
        }
        actions.removeIf(action -> action.startsWith("RENEWED"));
        expect("REFUSE 1 INVALID; fence 1 false; GRANT 2 READ; REFUSE 1 INVALID");
    }

    @Test
    void aGrantWaitsForTheAnswerToAnEarlierRecall() {
        hear(first, Verb.ACQUIRE, READ);
        hear(second, Verb.ACQUIRE, WRITE);
        hear(first, Verb.ACQUIRE, WRITE);
        arbiter.onMessage(Message.unnumbered(Verb.LEAVE, 2, 0), 0);
        expect("GRANT 1 READ; RECALL 1 INVALID; fence 2 true");
        hear(first, Verb.RELEASE, INVALID);
        expect("GRANT 1 WRITE");
    }

    @ParameterizedTest
    @CsvSource({"ACQUIRE, 4", "ACQUIRE, -1", "ACQUIRE, 0", "RELEASE, 0", "RELEASE, 1", "GRANT, 0"})
    void aBrokenHolderIsRefusedButKeepsItsRangesUntilItsLeaseEnds(Verb verb, long range) {
        contend();
        arbiter.onMessage(first.next(verb, range, WRITE, null), 0);
        hear(first, Verb.RELEASE, INVALID);
        expect("REFUSE 1 INVALID");
    }

    @Override
    public Admission admit(long session) {
        return new Admission(TERMS, 0, 0, 0);
    }

    @Override
    public void fence(long session, boolean hasWrittenAllBack) {
        actions.add("fence " + session + " " + hasWrittenAllBack);
    }

    @Override
    public void send(Message message) {
        actions.add(message.verb() + " " + message.session() + " " + message.ownership());
    }

    private void contend() {
        hear(first, Verb.ACQUIRE, WRITE);
        hear(second, Verb.ACQUIRE, READ);
        expect("GRANT 1 WRITE; RECALL 1 READ");
    }

    private void hear(Conversation holder, Verb verb, Ownership ownership) {
        arbiter.onMessage(holder.next(verb, 0, ownership, null), nowNs);
    }

    private void expect(String expected) {
        assertThat(actions).containsExactly(expected.split("; "));
        actions.clear();
    }
}
