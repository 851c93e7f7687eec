package io.ubswitch.endpoint;

import static io.ubswitch.endpoint.Pair.B;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Pair.Side;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the requests of a caller-driven context leave. */
class BatchingTest {
    @ParameterizedTest
    @CsvSource({"1, 32", "64, 32", "256, 128", "512, 256", "65536, 256"})
    void aBatchIsHalfASendQueueWithinBounds(int sendDepth, int size) {
        var batch = new PostBatch();
        for (int round = 0; round < 2; round++) {
            for (int post = 0; post < size; post++) {
                assertThat(batch.isFull()).as("after %d posts", post).isFalse();
                batch.add(sendDepth);
            }
            assertThat(batch.isFull()).isTrue();
            batch.clear();
        }
    }

    @Test
    void aDeepQueueDoesNotHoldBackTheBatchOfAShallowOne() {
        var batch = new PostBatch();
        for (int post = 0; post < 32; post++) {
            batch.add(64);
        }
        batch.add(65_536);

        assertThat(batch.isFull()).isTrue();
    }

    @Test
    void postsGatherAndAFullBatchLeavesWhileCompletionsWait()
            throws IOException, InterruptedException {
        try (var pair = new Pair()) {
            pair.open(pair.builderB(), 64);
            Side a = pair.open(pair.builderA().callerDriven(true), 64);
            RemoteSegment data = a.dataOf(B);
            Jetty jetty = a.context().jetty(a.completions()).sendDepth(64).create();
            a.jetty().postReceive(-1, a.segment(), 0, 8);
            a.jetty().close();
            long sent = a.context().count(Counter.FRAMES_SENT);

            for (int id = 0; id < 32; id++) {
                jetty.postWrite(id, a.segment(), 0, data, 0, 8);
            }
            assertThat(a.context().count(Counter.FRAMES_SENT)).isEqualTo(sent);

            assertThat(a.next().id()).as("the flushed receive").isEqualTo(-1);
            assertThat(a.context().count(Counter.FRAMES_SENT)).isGreaterThan(sent);
            for (int id = 0; id < 32; id++) {
                assertThat(a.next().orThrow().id()).isEqualTo(id);
            }
        }
    }
}
