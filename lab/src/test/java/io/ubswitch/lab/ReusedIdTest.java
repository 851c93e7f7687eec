package io.ubswitch.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A long run outlives the ids of its first children. A namespace lets the test choose the next. */
class ReusedIdTest {
    private static final List<String> OWN_IDS =
            List.of("unshare", "--pid", "--kill-child", "--mount-proc");
    private static final String NEXT_ID = "/proc/sys/kernel/ns_last_pid";

    @Test
    void aLabClosesAlthoughAStrangerHasTheIdOfAFormerChild() throws IOException {
        try (Lab lab = Lab.open()) {
            List<String> probe = withOwnIds(List.of("sh", "-c", "echo 9 > " + NEXT_ID));
            assumeTrue(
                    lab.start("probe", probe).awaitExit(Duration.ofMinutes(1)) == 0,
                    "needs the right to make a namespace of process ids");
            var program = new Program("ubswitch", Owner.class.getName());

            Child owner = lab.start("owner", withOwnIds(program.command(List.of())));

            assertThat(owner.awaitExit(Duration.ofMinutes(1))).as(owner.errors()).isZero();
            assertThat(owner.output()).isEqualTo("the id is in use\n");
        }
    }

    private static List<String> withOwnIds(List<String> command) {
        List<String> words = new ArrayList<>(OWN_IDS);
        words.addAll(command);
        return words;
    }

    /** The first process of its namespace, so the stranger ends with it. */
    static final class Owner {
        static void main(String[] args) throws IOException {
            if (ProcessHandle.current().pid() != 1) {
                throw new IllegalStateException("it has no namespace of its own");
            }
            long id;
            try (Lab lab = Lab.open()) {
                Child child = lab.start("child", List.of("true"));
                child.awaitExit(Duration.ofMinutes(1));
                id = child.pid();
                String stranger = "echo %d > %s; sleep 600 &".formatted(id - 1, NEXT_ID);
                Processes.awaitExit(new ProcessBuilder("sh", "-c", stranger).start());
            }
            if (Files.exists(Path.of("/proc/" + id))) {
                System.out.println("the id is in use");
            }
        }
    }
}
