package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.perf.soak.load.Check;
import io.ubswitch.perf.soak.load.Violation;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IpFlowTest {
    private final IpFlow flow = new IpFlow("to uboe", 1);

    @Test
    void anyChangedByteOrLengthIsAViolation() {
        byte[] sent = flow.next().array();

        for (int at = 0; at < sent.length; at += 1 + at / 16) {
            byte[] changed = sent.clone();
            changed[at] ^= 1;
            assertThat(flow.receive(ByteBuffer.wrap(changed)).map(Violation::check))
                    .contains(Check.DATA);
            assertThat(flow.receive(ByteBuffer.wrap(sent, 0, at)).map(Violation::check))
                    .contains(Check.DATA);
        }
        assertThat(flow.hasSucceeded()).isFalse();
        assertThat(flow.receive(ByteBuffer.wrap(sent))).isEmpty();
        assertThat(flow.hasSucceeded()).isTrue();
    }

    @Test
    void onlyManglingExplainsARepeat() {
        ByteBuffer first = flow.next();
        flow.receive(first);
        assertThat(flow.receive(first).map(Violation::check)).contains(Check.MESSAGES);

        flow.beginRound(true);
        ByteBuffer second = flow.next();
        flow.receive(second);
        assertThat(flow.receive(second)).isEmpty();
    }

    @Test
    void aLateDatagramDoesNotStandInForOneOfThisRound() {
        ByteBuffer late = flow.next();
        flow.beginRound(false);
        flow.next();

        assertThat(flow.receive(late)).isEmpty();
        assertThat(flow.missingCount()).isOne();
        assertThat(flow.hasSucceeded()).isFalse();
    }

    @Test
    void theLargestFillsAFrame() {
        assertThat(IntStream.range(0, 100).map(_ -> flow.next().remaining()).max())
                .hasValue(10_088);
    }
}
