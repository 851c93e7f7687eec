package io.ubswitch.cli.demo;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void aTargetWithBadMemoryFailsEveryCheck() {
        var out = new StringWriter();
        var bulk = new Series(64 << 10, 128, 16, 4, 4);
        var demo =
                new Demo(new PrintWriter(out), BadMemory.class, bulk, new Series(64, 8, 1, 0, 1));

        assertThatIOException()
                .isThrownBy(demo::run)
                .withMessageMatching("[1-9][0-9]* of 201,328,128 bytes arrived wrong");
        assertThat(out.toString())
                .containsPattern("write +64.0 +[1-9]")
                .containsPattern("read +64.0 +[1-9]")
                .containsPattern("send +64.0 +[1-9]")
                .doesNotContain("verified");
    }

    /** A target whose first word keeps falling back to zero. */
    static final class BadMemory {
        static void main(String[] args) throws InterruptedException {
            MemorySegment memory = Arena.ofAuto().allocate(Target.MEMORY_BYTES, Long.BYTES);
            Thread.ofPlatform().daemon().start(() -> spoil(memory));
            Target.run(args, memory);
        }

        private static void spoil(MemorySegment memory) {
            while (true) {
                memory.set(JAVA_LONG, 0, 0);
                LockSupport.parkNanos(200_000);
            }
        }
    }
}
