package io.ubswitch.lab.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.lab.plan.Plan;
import io.ubswitch.lab.read.Overrides;
import io.ubswitch.lab.read.Plans;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Flow;
import io.ubswitch.lab.run.Result.LinkLoad;
import io.ubswitch.lab.run.Result.Outcome;
import io.ubswitch.lab.run.Result.Sample;
import io.ubswitch.lab.run.Result.TaskResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Flow IDLE = new Flow(0, 0, 0, 0);

    @Test
    void showsLoadTasksAndTimeAndKeepsTextAsText() throws IOException {
        Plan plan = Plans.read("line:1,hosts=2", Overrides.NONE);
        String page =
                Report.of(
                        result(
                                plan,
                                List.of(
                                        new TaskResult(
                                                plan.tasks().get(0),
                                                Outcome.OK,
                                                2000,
                                                500,
                                                1000,
                                                ""),
                                        new TaskResult(
                                                plan.tasks().get(1),
                                                Outcome.FAILED,
                                                0,
                                                0,
                                                250,
                                                "<script>100%s")),
                                new Flow(3, 2500, 500, 7),
                                List.of(
                                        new Sample(500, 0, 0, 0, 0),
                                        new Sample(1000, 2500, 4000, 1000, 7))));

        assertThat(page)
                .contains(
                        "<dt>Tasks done<dd>1 of 2", "<dt>Goodput<dd>16 Gb/s", "&lt;script&gt;100%s")
                .contains(
                        "stroke='#641220' stroke-width='4.00'><title>h0 port 0 to s0 port 0: 20"
                                + " Gb/s from h0")
                .contains("<title>h1 port 0 to s0 port 1: idle")
                .contains("<td>h0:0<td>s0:0<td>20 Gb/s<td>50%<td>3<td>7")
                .as("the second half of the time")
                .containsPattern("<rect x='270.0' y='[0-9.]+' width='200.0'")
                .as("40 Gb/s, at the top of its scale")
                .contains(">40 Gb/s</text>", "V182.0H270.0\nV12.0H470.0")
                .doesNotContain("<script", "src=", "href=", "url(");
    }

    @Test
    void aRunInWhichNothingHappenedHasAPageToo() throws IOException {
        Plan plan = Plans.read("line:1,hosts=2", Overrides.NONE);

        assertThat(Report.of(result(plan, List.of(), IDLE, List.of())))
                .contains("No task succeeded")
                .doesNotContain("NaN", "Infinity");
    }

    @Test
    void anErrorOfManyTasksIsShownOnce() throws IOException {
        Plan plan = Plans.read("line:1,hosts=2", Overrides.NONE);
        List<TaskResult> tasks =
                plan.tasks().stream()
                        .map(task -> new TaskResult(task, Outcome.FAILED, 0, 0, 1, "it is stuck"))
                        .toList();

        assertThat(Report.of(result(plan, tasks, IDLE, List.of())))
                .containsOnlyOnce("it is stuck")
                .contains("Task 0 and 1 more:");
    }

    @Test
    void amountsKeepFourDigits() {
        assertThat(Units.TIME.of(0)).isEqualTo("0 ns");
        assertThat(Units.TIME.of(684_123)).isEqualTo("684.1 µs");
        assertThat(Units.RATE.of(999.96e9)).isEqualTo("1 Tb/s");
        assertThat(Units.TIME.of(3_600e9)).isEqualTo("3600 s");
    }

    private static Result result(
            Plan plan, List<TaskResult> tasks, Flow first, List<Sample> timeline) {
        return new Result(
                plan,
                true,
                tasks,
                List.of(
                        new LinkLoad(plan.cables().get(0), first, IDLE),
                        new LinkLoad(plan.cables().get(1), IDLE, IDLE)),
                timeline,
                new Result.Totals(3, 0, 7, Map.of()),
                List.of(),
                List.of(),
                new Result.Effort(0, 0));
    }
}
