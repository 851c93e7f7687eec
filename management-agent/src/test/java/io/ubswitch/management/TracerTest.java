package io.ubswitch.management;

import static io.ubswitch.management.FakeSwitch.ID;
import static io.ubswitch.management.FakeSwitch.bytes;
import static io.ubswitch.management.FakeSwitch.plain;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.link.Neighbour;
import io.ubswitch.management.TraceMessage.Answer;
import io.ubswitch.management.TraceMessage.Query;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TracerTest {
    private static final Flow FLOW = new Flow.Cna(3, 2, 0x101, 0x202, 0x5a, 4);
    private static final String OWN_GUID = "fffe000003000000 af63dc4c8601ec8c";
    private static final String QUERY =
            "00050063 0110 fffe000001000000 0000000000000001"
                    + OWN_GUID
                    + "01 01 0002 0000123456789abc  00678009 000101 000202 0000 5a 42";
    private static final String ANSWER =
            "00050064 0110 fffe000001000000 0000000000000000"
                    + OWN_GUID
                    + "01 02 0001 0000123456789abc  02 03 00000100 0161 027030 027031 00";

    private final FakeSwitch node = new FakeSwitch(0x100);

    @Test
    void aQueryAndItsAnswerAreTheseBytes() {
        node.agent.trace(FLOW, SwitchNode.SELF, 0);
        node.receive(0, QUERY);

        assertThat(node.replies)
                .containsExactly(new Reply(ID, 0, new Hop(1, "a", 0x100, "", "p1", 3, "")));
        // The query has come round to the switch that sent it, which would send it the same way.
        assertThat(node.sent.getFirst()).isEqualTo("1:" + plain(QUERY));
        assertThat(lastHopSent().end()).isEqualTo(Hop.LOOP);

        var other = new FakeSwitch(0x100);
        other.receive(0, QUERY);
        assertThat(other.sent)
                .containsExactly(
                        "1:" + plain(QUERY.replace("01 01 0002", "01 01 0003")),
                        "0:" + plain(ANSWER));
    }

    @Test
    void anAnswerGoesBackOnceAndOnlyFromWhereTheQueryWent() {
        node.receive(0, QUERY);
        node.sent.clear();
        var hop = new Hop(3, "b", SwitchNode.NO_CNA, "x", "", 0, "no_route");

        node.receive(2, frame(new Answer(ID, 2, hop)));
        node.receive(1, frame(new Answer(ID + 1, 2, hop)));
        node.receive(1, frame(new Answer(ID, 2, new Hop(2, "b", 1, "", "", 0, ""))));
        node.receive(0, QUERY);
        assertThat(node.sent).isEmpty();

        node.receive(1, frame(new Answer(ID, 2, hop)));
        node.receive(1, frame(new Answer(ID, 2, hop)));
        assertThat(node.sent).singleElement().asString().startsWith("0:");
        assertThat(lastHopSent()).isEqualTo(hop);
    }

    @Test
    void namesKeepNothingThatATerminalWouldActOn() {
        node.agent.trace(FLOW, SwitchNode.SELF, 0);
        node.receive(1, frame(new Answer(ID, 1, new Hop(2, "b", 1, "", "", 0, "\033[2J"))));
        String reversal = Character.toString(0x202E);
        node.receive(
                1, frame(new Answer(ID, 1, new Hop(2, "é\033[2J\n", 1, reversal, "\"%s", 0, ""))));

        assertThat(node.replies).hasSize(2);
        assertThat(node.replies.getLast().hop())
                .isEqualTo(new Hop(2, "é?[2J?", 1, "?", "\"%s", 0, ""));
    }

    @Test
    void aTraceStopsAtItsLastHop() {
        node.receive(0, frame(new Query(ID, Hop.MAX_NUMBER + 1, FLOW.head())));
        node.receive(0, frame(new Query(ID, Hop.MAX_NUMBER, FLOW.head())));

        assertThat(node.sent).hasSize(1);
        assertThat(lastHopSent().end()).isEqualTo(Hop.TOO_MANY_HOPS);
    }

    @Test
    void malformedMessagesAreIgnored() {
        node.agent.trace(FLOW, SwitchNode.SELF, 0);
        node.receive(0, QUERY.replace(" 0110 ", " 0111 "));
        node.receive(0, QUERY.replace("01 01 0002", "02 01 0002"));
        node.receive(0, QUERY.replace("01 01 0002", "01 03 0002"));
        node.receive(0, QUERY.replace("01 01 0002 0000", "01 01 0001 0001"));
        node.receive(0, QUERY.replace("00678009", "00658009"));
        node.receive(0, QUERY + "00".repeat(TraceMessage.MAX_HEAD_BYTES));
        node.receive(1, ANSWER.replace("00000100", "01000100"));
        for (int length = 5; length < bytes(ANSWER).length; length++) {
            node.receive(1, MemorySegment.ofArray(Arrays.copyOf(bytes(ANSWER), length)));
        }
        assertThat(node.sent).hasSize(1);
        assertThat(node.replies).hasSize(1);

        node.receive(1, ANSWER);
        assertThat(node.replies).hasSize(2);
    }

    @Test
    void aFloodOfQueriesIsAnsweredAtALimitedRate() {
        node.decision = new SwitchNode.Decision(SwitchNode.SELF, "no_route");
        var random = new Random(1);
        for (; node.nowNs <= 1_000_000_000; node.nowNs += 500_000) {
            node.receive(0, frame(new Query(random.nextLong(), 2, FLOW.head())));
        }

        assertThat(node.sent).hasSize(64 + 200);
    }

    private Hop lastHopSent() {
        var frame = MemorySegment.ofArray(bytes(node.sent.getLast().substring(2)));
        return ((Answer) TraceMessage.read(frame)).hop();
    }

    private static MemorySegment frame(TraceMessage message) {
        return message.toFrame(Neighbour.UNKNOWN, Neighbour.UNKNOWN);
    }
}
