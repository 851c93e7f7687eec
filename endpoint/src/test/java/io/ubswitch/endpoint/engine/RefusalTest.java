package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.Fabric.MS;
import static io.ubswitch.endpoint.engine.Fabric.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that a target refuses, for now or for good, and work that its owner cuts short. */
class RefusalTest {
    private static final int BYTES = 4 << 20;

    private final Fabric fabric = Fabric.ofUdpLinks(1, 2);
    private final Node a = fabric.host(0).start(BYTES);
    private final Node b = fabric.host(1).start(BYTES);
    private final Remote data = fabric.dataOf(b, a);
    private final Remote inbox = fabric.inboxOf(b, a);

    @AfterEach
    void theChannelStillWorks() {
        a.done.clear();
        b.done.clear();
        b.receive(0, 0, 100);
        a.send(0, 0, 100, inbox);
        fabric.runUntil(() -> !a.done.isEmpty() && !b.done.isEmpty());
        assertThat(a.results()).containsExactly(Syndrome.NONE);
        fabric.assertComesToRest();
    }

    @ParameterizedTest(name = "{0} at {3}")
    @CsvSource({
        "TOKEN_ID_UNKNOWN, 1, 0, 0, 20000",
        "TOKEN_VALUE_MISMATCH, 0, 1, 0, 20000",
        "ADDRESS_OUT_OF_RANGE, 0, 0, -1, 2",
        "ADDRESS_OUT_OF_RANGE, 0, 0, 4174305, 20000",
        "ADDRESS_OUT_OF_RANGE, 0, 0, 4194304, 1",
        "ADDRESS_OUT_OF_RANGE, 0, 0, 9223372036854771700, 20000",
        "ADDRESS_OUT_OF_RANGE, 0, 0, -4097, 20000"
    })
    void aFailedCheckLeavesBothMemoriesUntouched(
            Syndrome cause, int idError, int tokenError, long offset, int length) {
        byte[] ours = a.bytes.clone();
        byte[] theirs = b.bytes.clone();
        Remote wrong = altered(data, idError, tokenError);
        a.write(1, 0, wrong, offset, length);
        a.read(2, 0, wrong, offset, length);
        fabric.runUntilDone(a, 2);

        assertThat(a.results()).containsExactly(Syndrome.REMOTE_ABORT, Syndrome.REMOTE_ABORT);
        assertThat(b.refusals()).containsExactly(cause, cause);
        assertThat(Arrays.mismatch(a.bytes, ours)).isEqualTo(-1);
        assertThat(Arrays.mismatch(b.bytes, theirs)).isEqualTo(-1);
    }

    @Test
    void eachRightAllowsOnlyItsOwnAccess() {
        Remote readable = share("r", Arena.ofAuto().allocate(8), Region.READ);
        Remote writable = share("w", Arena.ofAuto().allocate(8), Region.WRITE);
        a.write(1, 0, readable, 0, 8);
        a.read(2, 0, readable, 0, 8);
        a.write(3, 0, writable, 0, 8);
        a.read(4, 0, writable, 0, 8);
        fabric.runUntilDone(a, 4);
        assertThat(a.results())
                .containsExactly(
                        Syndrome.REMOTE_ABORT, Syndrome.NONE, Syndrome.NONE, Syndrome.REMOTE_ABORT);
        assertThat(b.refusals())
                .containsExactly(Syndrome.WRITE_NOT_PERMITTED, Syndrome.READ_NOT_PERMITTED);
    }

    @Test
    void anEmptyAccessIsNotVerifiedButAnEmptyMessageIs() {
        b.receive(9, 0, 100);
        a.write(1, 0, altered(data, 5, 5), 0, 0);
        a.send(2, 0, 0, altered(inbox, 0, 1));
        a.send(3, 0, 0, altered(inbox, 1, 0));
        a.send(4, 0, 0, inbox);
        fabric.runUntilDone(a, 4);
        assertThat(a.results())
                .containsExactly(
                        Syndrome.NONE, Syndrome.REMOTE_ABORT, Syndrome.REMOTE_ABORT, Syndrome.NONE);
        assertThat(b.refusals())
                .containsExactly(Syndrome.JETTY_TOKEN_MISMATCH, Syndrome.JETTY_UNKNOWN);
        assertThat(b.done).containsExactly(new Node.Done(9, Work.RECEIVE, Syndrome.NONE, 0, a.cna));
    }

    @Test
    void aMessageStopsAtTheEndOfItsBufferAndItsRestIsNotSent() {
        byte[] before = b.bytes.clone();
        b.receive(1, 0, 10_000);
        a.send(1, 0, BYTES, inbox);
        fabric.runUntilDone(a, 1);
        fabric.run(10 * MS);
        assertThat(a.results()).containsExactly(Syndrome.REMOTE_ABORT);
        assertThat(b.results()).containsExactly(Syndrome.RECEIVE_BUFFER_TOO_SMALL);
        assertThat(Arrays.mismatch(b.bytes, 10_000, BYTES, before, 10_000, BYTES)).isEqualTo(-1);
        assertThat(a.engine.tally().framesSent).isLessThan(BYTES / 8192 / 4);
    }

    @Test
    void aSlowReceiverGetsEveryMessageInOrderHoweverLongItTakes() {
        for (int id = 0; id < 5; id++) {
            a.send(id, id * 20_000L, 20_000, inbox);
        }
        for (int id = 0; id < 5; id++) {
            fabric.run(20 * SECOND);
            b.receive(id, id * 20_000L, 20_000);
        }
        fabric.runUntilDone(a, 5);
        assertThat(a.results()).containsOnly(Syndrome.NONE);
        assertThat(Arrays.mismatch(a.bytes, 0, 100_000, b.bytes, 0, 100_000)).isEqualTo(-1);
    }

    @Test
    void sendsGiveUpTogetherOnAReceiverThatPostsNothing() {
        for (int id = 0; id < 3; id++) {
            a.send(id, 0, 10, inbox);
        }
        fabric.run(Fabric.RECEIVER_TIMEOUT_NS);
        assertThat(a.done).isEmpty();
        fabric.run(SECOND);
        assertThat(a.results()).hasSize(3).containsOnly(Syndrome.RECEIVER_NOT_READY);
    }

    @Test
    void aJettyThatWaitsForABufferHoldsUpNoOther() {
        WorkQueues waiting = a.engine.createJetty(a.jettySettings());
        a.engine.post(waiting.newRequest(TaOpcode.SEND, -1, a.region, 0, 10).to(inbox, 0));
        fabric.run(10 * MS);
        for (int id = 0; id < Node.DEPTH; id++) {
            a.write(id, id, data, id, 1);
        }
        fabric.runUntilDone(a, Node.DEPTH);
        assertThat(a.results()).containsOnly(Syndrome.NONE);

        a.engine.closeJetty(waiting);
        fabric.run(100 * MS);
        assertThat(a.results().getLast()).isEqualTo(Syndrome.JETTY_CLOSED);
    }

    @Test
    void aClosedJettysBufferIsNotReadAgain() {
        WorkQueues closing = a.engine.createJetty(a.jettySettings());
        Arrays.fill(a.bytes, (byte) 1);
        Arrays.fill(b.bytes, (byte) 0);
        b.receive(1, 0, BYTES);
        a.engine.post(closing.newRequest(TaOpcode.SEND, 1, a.region, 0, BYTES).to(inbox, 0));
        runIntoTheTransfer();
        a.engine.closeJetty(closing);
        Arrays.fill(a.bytes, (byte) 2);
        fabric.runUntilDone(b, 1);

        assertThat(a.results()).containsExactly(Syndrome.JETTY_CLOSED);
        assertThat(b.results()).containsExactly(Syndrome.REQUEST_POISONED);
        assertThat(IntStream.range(0, BYTES).anyMatch(at -> b.bytes[at] == 2)).isFalse();
    }

    @Test
    void aJettyClosedInMidMessageFailsBothSides() {
        WorkQueues closing = b.engine.createJetty(b.jettySettings());
        closing.postReceive(1, b.region, 0, BYTES);
        closing.postReceive(2, b.region, 0, BYTES);
        a.send(1, 0, BYTES, altered(inbox, closing.id() - inbox.id(), 0));
        runIntoTheTransfer();
        b.engine.closeJetty(closing);
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(Syndrome.REMOTE_ABORT);
        assertThat(b.results()).containsExactly(Syndrome.JETTY_CLOSED, Syndrome.JETTY_CLOSED);
    }

    @ParameterizedTest(name = "opcode {0}")
    @ValueSource(ints = {TaOpcode.WRITE, TaOpcode.READ})
    void freeingLocalMemoryInMidTransferFailsTheRequest(int opcode) {
        try (Arena arena = Arena.ofShared()) {
            Region region = a.register(arena.allocate(BYTES), 0);
            a.engine.post(a.jetty.newRequest(opcode, 1, region, 0, BYTES).to(data, 0));
            runIntoTheTransfer();
        }
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(Syndrome.SEGMENT_CLOSED);
    }

    @ParameterizedTest(name = "opcode {0}")
    @CsvSource({"3, REMOTE_ABORT", "6, RESPONSE_POISONED"})
    void freeingRemoteMemoryInMidTransferFailsTheRequest(int opcode, Syndrome result) {
        try (Arena arena = Arena.ofShared()) {
            Remote doomed = share("doomed", arena.allocate(BYTES), Region.READ | Region.WRITE);
            a.engine.post(a.jetty.newRequest(opcode, 1, a.region, 0, BYTES).to(doomed, 0));
            runIntoTheTransfer();
        }
        fabric.runUntilDone(a, 1);
        assertThat(a.results()).containsExactly(result);
    }

    private void runIntoTheTransfer() {
        fabric.runUntil(() -> a.engine.tally().framesSent + b.engine.tally().framesSent > 150);
        assertThat(a.done).isEmpty();
    }

    private Remote share(String name, MemorySegment memory, int rights) {
        b.publish(name, b.register(memory, rights));
        return fabric.find(a, b.cna, Directory.Name.ofSegment(name));
    }

    private static Remote altered(Remote remote, int idError, int tokenError) {
        return new Remote(
                remote.cna(),
                remote.incarnation(),
                remote.id() + idError,
                remote.address(),
                remote.length(),
                remote.token() + tokenError);
    }
}
