package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir Path directory;

    @Test
    void verifiesEveryByteAndShowsTheSwitchsCounters() throws Exception {
        try (var demo = new LabCommand(directory, "ubswitch demo")) {
            demo.awaitOutput("Throughput");
            assertThat(demo.children("io.ubswitch.daemon.Main")).hasSize(1);

            assertThat(demo.finish()).as(demo.err()).isZero();
            assertThat(demo.out())
                    .containsPattern("write +384.0 +0 +[1-9]")
                    .containsPattern("read +384.0 +0 +[1-9]")
                    .containsPattern("send +384.0 +0 +[1-9]")
                    .containsPattern("a +up +[0-9]+ +[0-9]{9} ")
                    .contains("MEDIAN us", "All 1,212,678,144 bytes were verified.");
            assertThat(demo.out().lines())
                    .hasSizeLessThan(36)
                    .allMatch(line -> line.length() <= 100);
        }
    }

    @Test
    void failsWhenTheSwitchDies() throws Exception {
        try (var demo = new LabCommand(directory, "ubswitch demo")) {
            demo.awaitOutput("Throughput");
            demo.children("io.ubswitch.daemon.Main").getFirst().destroyForcibly();

            assertThat(demo.finish()).isOne();
            assertThat(demo.err()).contains("switch demo ended with status 137");
            assertThat(demo.out()).doesNotContain("verified");
        }
    }
}
