package io.ubswitch.management;

import static io.ubswitch.management.FakeSwitch.ID;
import static io.ubswitch.management.FakeSwitch.bytes;
import static io.ubswitch.management.FakeSwitch.plain;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PingerTest {
    private static final String HEADERS =
            "0000 5a 32  0010 0000 00000000 00000000 00000000  01100000 081003ff  000003ff "
                    + " 00000000";
    private static final String REQUEST =
            "00678069 000100 000202"
                    + HEADERS
                    + "0101 123456789abc 0000000000000000  000102 00  76e42004";
    private static final String REPLY =
            "00678069 000202 000100"
                    + HEADERS
                    + "0102 123456789abc 0000000000000000  000102 00  bc1aeb81";

    private final FakeSwitch asker = new FakeSwitch(0x100);
    private final FakeSwitch answerer = new FakeSwitch(0x202);

    @Test
    void aRequestAndItsReplyAreTheseBytes() {
        assertThat(asker.agent.ping(0x202, 3, 0x5a, 3, 1000))
                .isEqualTo(new SwitchAgent.Ping(ID, ""));
        answerer.receive(0, REQUEST);

        assertThat(asker.sent).containsExactly("1:" + plain(REQUEST));
        assertThat(answerer.sent).containsExactly("1:" + plain(REPLY));
    }

    @Test
    void aReplyCountsOnceOnlyIfItMatchesAndIsNeverAnswered() {
        asker.agent.ping(0x202, 3, 0x5a, 3, 1000);
        var format = new EchoFormat();
        asker.receive(1, format.write(new Echo(true, ID + 1, 0x202, 0x100, 3, 0, 3)));
        asker.receive(1, format.write(new Echo(true, ID, 0x203, 0x100, 3, 0, 3)));
        asker.receive(1, format.write(new Echo(true, ID, 0x202, 0x100, 3, 0, 4)));
        asker.nowNs = 1500;
        asker.receive(1, REPLY);
        asker.receive(1, REPLY);

        assertThat(asker.replies).containsExactly(new Reply(ID, 500, null));
        assertThat(asker.sent).hasSize(1);
    }

    @Test
    void otherVersionsTypesJettiesAndOpcodesAndAnyDamageAreIgnored() {
        for (String[] change :
                new String[][] {
                    {"0101 1234", "0201 1234"},
                    {"0101 1234", "0103 1234"},
                    {" 000003ff", " 000003fe"},
                    {"01100000", "00100000"},
                    {"0010 0000", "0110 0000"}
                }) {
            answerer.receive(0, sealed(bytes(REQUEST.replace(change[0], change[1]))));
        }
        answerer.receive(0, REQUEST.replace("76e4", "76e5"));
        for (int length = 5; length < 70; length++) {
            answerer.receive(0, MemorySegment.ofArray(Arrays.copyOf(bytes(REQUEST), length)));
        }

        assertThat(answerer.sent).isEmpty();
    }

    @Test
    void noFrameThrowsOrDrawsAReplyLongerThanItself() {
        var random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            byte[] frame = bytes(REQUEST);
            frame[2 + random.nextInt(frame.length - 2)] = (byte) random.nextInt();
            frame[2 + random.nextInt(frame.length - 2)] = (byte) random.nextInt();
            answerer.nowNs += 1_000_000;
            answerer.receive(0, sealed(frame));
        }

        assertThat(answerer.sent).isNotEmpty().allMatch(reply -> reply.length() == 2 + 2 * 70);
    }

    @Test
    void aFloodIsAnsweredAtALimitedRateAndSparesOtherPorts() {
        for (; answerer.nowNs <= 100_000_000; answerer.nowNs += 10_000) {
            answerer.receive(0, REQUEST);
        }
        assertThat(answerer.sent).hasSize(64 + 400);

        answerer.receive(2, REQUEST);
        assertThat(answerer.sent).hasSize(64 + 400 + 1);
    }

    @Test
    void theOldestUnansweredPingMakesWay() {
        for (int count = 0; count <= Recent.CAPACITY; count++) {
            asker.agent.ping(0x202, 3, 0x5a, 3, 0);
        }
        asker.receive(1, REPLY);
        asker.receive(1, new EchoFormat().write(new Echo(true, ID + 1, 0x202, 0x100, 3, 0, 3)));

        assertThat(asker.replies).extracting(Reply::id).containsExactly(ID + 1);
    }

    private static MemorySegment sealed(byte[] bytes) {
        var frame = MemorySegment.ofArray(bytes);
        new Icrc().seal(frame, 0, bytes.length);
        return frame;
    }
}
