package io.ubswitch.endpoint;

import io.ubswitch.endpoint.Pair.Side;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A base for tests in which A works and B is its target. */
abstract class TwoSides {
    static final int BYTES = 256 * 1024;

    Pair pair;
    Side a;
    Side b;

    @BeforeEach
    void open() throws Exception {
        pair = new Pair();
        a = pair.open(pair.builderA(), BYTES);
        b = pair.open(pair.builderB(), BYTES);
        a.fill(1);
    }

    @AfterEach
    void close() {
        pair.close();
    }

    static MemorySegment allocate(long bytes) {
        return Arena.ofAuto().allocate(bytes, 64);
    }

    RemoteJetty imported(String descriptor, int token) throws Exception {
        return a.context().importJetty(descriptor, token, Pair.PATIENCE);
    }

    RemoteSegment imported(Segment segment, int token) throws Exception {
        return a.context().importSegment(segment.descriptor(), token, Pair.PATIENCE);
    }

    /** What B found wrong with A's next request to complete, or NONE if it succeeded. */
    Syndrome verdict() throws InterruptedException {
        return a.next().isSuccess()
                ? Syndrome.NONE
                : b.context().pollEvent().orElseThrow().syndrome();
    }
}
