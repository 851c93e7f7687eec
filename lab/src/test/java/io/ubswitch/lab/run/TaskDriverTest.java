package io.ubswitch.lab.run;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.read.Plans;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskDriverTest {
    private static final long WINDOW_BYTES = 256 * 1024;

    private final ArrayDeque<Piece> posted = new ArrayDeque<>();

    @Test
    void memoryFollowsTheWindowNotTheTask() throws IOException {
        TaskDriver driver = start("size: 1000GiB");

        assertThat(posted).hasSize(4);
        assertThat(driver.payloads().landing().byteSize()).isLessThan(WINDOW_BYTES + 4096);
    }

    @ParameterizedTest
    @CsvSource({
        "write, whole, OK",
        "write, missing, FAILED",
        "write, flipped, FAILED",
        "write, shifted, FAILED",
        "write-notify, whole, FAILED"
    })
    void judgesTheLastPieceByItsBytes(String op, String fate, Result.Outcome outcome)
            throws IOException {
        TaskDriver driver = start("size: 1MiB, op: " + op);
        MemorySegment landing = driver.payloads().landing();

        for (int count = 1; !driver.isDone(); count++) {
            Piece piece = posted.remove();
            String own = count == 16 ? fate : "whole";
            if (!own.equals("missing")) {
                long from = piece.patternOffset() + (own.equals("shifted") ? 8 : 0);
                MemorySegment.copy(
                        driver.payloads().pattern(),
                        from,
                        landing,
                        piece.landingOffset(),
                        piece.length());
            }
            if (own.equals("flipped")) {
                long last = piece.landingOffset() + piece.length() - 1;
                landing.set(JAVA_BYTE, last, (byte) (landing.get(JAVA_BYTE, last) ^ 1));
            }
            driver.onCompletion(piece, null, count);
        }

        assertThat(driver.results().getFirst().outcome()).isEqualTo(outcome);
        assertThat(driver.results().getFirst().bytes())
                .isEqualTo((outcome == Result.Outcome.OK ? 16 : 15) * 65_536);
    }

    private TaskDriver start(String task) throws IOException {
        Plan plan =
                Plans.parse(
                        "{topology: 'line:2', tasks: [{from: h0, to: h1, %s}]}".formatted(task),
                        "lab.yaml");
        var driver = new TaskDriver(plan, WINDOW_BYTES, Arena.ofAuto(), posted::add);
        driver.start();
        return driver;
    }
}
