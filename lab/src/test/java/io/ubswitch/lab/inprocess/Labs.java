package io.ubswitch.lab.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.lab.run.Result;
import java.io.IOException;
import java.util.List;

/** Runs labs that tests write. */
final class Labs {
    private Labs() {}

    static Result run(String yaml) throws IOException {
        return run(Plans.parse(yaml, "lab.yaml"));
    }

    static Result run(Plan plan) throws IOException {
        return new InProcessRunner(Medium.SIMULATED).run(plan, _ -> {});
    }

    static Result succeed(String yaml) throws IOException {
        return requireSuccess(run(yaml));
    }

    static Result requireSuccess(Result result) {
        assertThat(result.deadlock()).isEmpty();
        assertThat(result.tasks())
                .isNotEmpty()
                .allSatisfy(
                        task -> {
                            assertThat(task.error()).isEmpty();
                            assertThat(task.bytes()).isEqualTo(task.task().bytes());
                        });
        return result;
    }

    static long finishNs(Result result, int task) {
        return result.tasks().get(task).finishNs();
    }

    /** What the first node sent straight to the second. */
    static long bytesSent(Result result, String from, String to) {
        long bytes = 0;
        for (Result.LinkLoad link : result.links()) {
            var ends =
                    List.of(
                            result.plan().nameOf(link.cable().one().node()),
                            result.plan().nameOf(link.cable().other().node()));
            bytes += ends.equals(List.of(from, to)) ? link.fromOne().bytes() : 0;
            bytes += ends.equals(List.of(to, from)) ? link.fromOther().bytes() : 0;
        }
        return bytes;
    }
}
