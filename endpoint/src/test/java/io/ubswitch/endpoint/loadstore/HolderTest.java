package io.ubswitch.endpoint.loadstore;

import static io.ubswitch.endpoint.loadstore.Ownership.INVALID;
import static io.ubswitch.endpoint.loadstore.Ownership.READ;
import static io.ubswitch.endpoint.loadstore.Ownership.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.loadstore.Message.Verb;
import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cache actions of section 8.2.6, against a scripted Home. */
class HolderTest implements Holder.Port {
    private static final long LEASE_NS = 8000;

    private final List<String> actions = new ArrayList<>();
    private final Conversation home = new Conversation(7);
    private final Holder holder = new Holder(7, this);

    @BeforeEach
    void join() {
        holder.onTime(100);
        var admission = new Admission(new Terms(4096, 1024, LEASE_NS), 0, 0, 0);
        holder.onMessage(home.next(Verb.WELCOME, 100, INVALID, admission), 200);
        expect("JOIN 100 INVALID");
    }

    @ParameterizedTest
    @CsvSource({"INVALID, fetch 0", "READ, ''"})
    void leavingWriteWritesBackTheDirtyLinesFirst(Ownership kept, String onNextGrant) {
        own(WRITE);
        holder.onStored(0, 2, 4);
        holder.onStored(0, 9, 10);
        tell(Verb.RECALL, kept);
        expect("writeBack 0 {2, 3, 9}");
        assertThat(holder.permits(0, WRITE, 200)).isFalse();
        holder.onTransferred(0, 200);
        expect("RELEASE 0 " + kept);

        holder.claim(0, WRITE);
        expect("ACQUIRE 0 WRITE");
        tell(Verb.GRANT, WRITE);
        expect(onNextGrant);
    }

    @ParameterizedTest
    @CsvSource({"WRITE, INVALID", "WRITE, READ", "READ, INVALID"})
    void aCleanCopyIsNotWrittenBack(Ownership held, Ownership kept) {
        own(held);
        tell(Verb.RECALL, kept);
        expect("RELEASE 0 " + kept);
        assertThat(holder.ownership(0, 200)).isEqualTo(kept);
    }

    @Test
    void anAccessThatWaitedGoesBeforeARecall() {
        Claim claim = holder.claim(0, READ);
        tell(Verb.GRANT, READ);
        tell(Verb.RECALL, INVALID);
        holder.onTransferred(0, 200);
        Claim latecomer = holder.claim(0, READ);
        expect("ACQUIRE 0 READ; fetch 0");
        assertThat(claim.isMet).isTrue();
        assertThat(latecomer.isMet).isFalse();
        holder.drop(claim);
        expect("RELEASE 0 INVALID; ACQUIRE 0 READ");
    }

    @Test
    void theLeaseCountsFromTheAskingAndALateRenewalRevivesNothing() {
        own(WRITE);
        holder.onStored(0, 0, 1);
        assertThat(holder.permits(0, WRITE, 7099)).isTrue();
        assertThat(holder.permits(0, READ, 7100)).isFalse();
        holder.onMessage(home.next(Verb.RENEWED, 7000), 7100);
        expect("LEAVE 1 INVALID");
        assertThat(holder.ownership(0, 7100)).isEqualTo(INVALID);
        assertThat(holder.cause()).isEqualTo(Syndrome.LEASE_EXPIRED);
    }

    @ParameterizedTest
    @CsvSource({"GRANT, 0", "GRANT, 4", "RECALL, -1", "ACQUIRE, 0", "WELCOME, 0"})
    void aMessageOutOfPlaceEndsTheSession(Verb verb, long range) {
        own(READ);
        holder.onMessage(home.next(verb, range, WRITE, null), 200);
        expect("LEAVE 0 INVALID");
        assertThat(holder.cause()).isEqualTo(Syndrome.RESPONSE_INVALID);
    }

    @Override
    public void send(Message message) {
        actions.add(message.verb() + " " + message.value() + " " + message.ownership());
    }

    @Override
    public void fetch(int range) {
        actions.add("fetch " + range);
    }

    @Override
    public void writeBack(int range, BitSet lines) {
        actions.add("writeBack " + range + " " + lines);
    }

    private void own(Ownership ownership) {
        holder.prefetch(0, ownership);
        tell(Verb.GRANT, ownership);
        holder.onTransferred(0, 200);
        expect("ACQUIRE 0 " + ownership + "; fetch 0");
    }

    private void tell(Verb verb, Ownership ownership) {
        holder.onMessage(home.next(verb, 0, ownership, null), 200);
    }

    private void expect(String expected) {
        assertThat(String.join("; ", actions)).isEqualTo(expected);
        actions.clear();
    }
}
