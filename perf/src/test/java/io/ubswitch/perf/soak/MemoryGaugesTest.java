package io.ubswitch.perf.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ubswitch.lab.Lab;
import io.ubswitch.perf.soak.load.News;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leaks of known size in a real process, under the collector of each launcher. */
@Tag("long")
class MemoryGaugesTest {
    private static final int MIB = 1 << 20;

    /** Takes each step once a file has its name. */
    public static final class Leaker {
        private static final List<byte[]> KEPT = new ArrayList<>();

        public static void main(String[] args) throws InterruptedException {
            step(args[0], "little", () -> keep(MIB / 2));
            step(args[0], "much", () -> keep(128 * MIB));
            step(args[0], "native", () -> Arena.global().allocate(64 * MIB).fill((byte) 1));
            Thread.currentThread().join();
        }

        private static void keep(int bytes) {
            for (int kept = 0; kept < bytes; kept += 4096) {
                KEPT.add(new byte[4080]);
            }
        }

        private static void step(String directory, String name, Runnable leak)
                throws InterruptedException {
            while (!Files.exists(Path.of(directory, name))) {
                Thread.sleep(10);
            }
            leak.run();
            System.out.println(name);
        }
    }

    private record Reading(long heapBytes, long nativeBytes) {}

    @ParameterizedTest
    @ValueSource(strings = {"ubswitchd", "ubperf"})
    void eachLeakShowsInItsOwnGauge(String launcher) throws IOException {
        try (Lab lab = Lab.open()) {
            List<String> program = List.of(Leaker.class.getName(), lab.directory().toString());
            var member = new Member(lab, "leaker", launcher, program, new Tally(1));
            member.start(List.of(), List.of());
            member.child().awaitReady(member::isListening);
            read(member);

            Reading start = read(member);
            Reading little = after("little", lab, member);
            Reading much = after("much", lab, member);
            Reading outside = after("native", lab, member);

            assertThat(little.heapBytes - start.heapBytes).isCloseTo(MIB / 2, within(MIB / 8L));
            assertThat(much.heapBytes - little.heapBytes).isCloseTo(128 * MIB, within((long) MIB));
            assertThat(much.nativeBytes).isCloseTo(little.nativeBytes, within(24L * MIB));
            assertThat(outside.heapBytes).isCloseTo(much.heapBytes, within((long) MIB));
            assertThat(outside.nativeBytes - much.nativeBytes)
                    .isCloseTo(64 * MIB, within(16L * MIB));
        }
    }

    private static Reading after(String step, Lab lab, Member member) throws IOException {
        Files.createFile(lab.directory().resolve(step));
        member.child().awaitText(step);
        return read(member);
    }

    private static Reading read(Member member) throws IOException {
        member.askForHeap();
        member.child().awaitReady(() -> member.heap().isPresent());
        News.Heap heap = member.heap().orElseThrow();
        return new Reading(heap.liveBytes(), Vitals.nativeBytes(member.child().pid(), heap));
    }
}
