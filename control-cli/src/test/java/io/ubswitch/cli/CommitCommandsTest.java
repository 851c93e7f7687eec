package io.ubswitch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CommitCommandsTest extends RunningSwitch {
    private String base;

    @Override
    String configText() throws IOException {
        base =
                """
                name: sw
                run-dir: run
                state-dir: state
                ports:
                  - {name: a, type: raw, listen: %d, peer: 9}
                """
                        .formatted(freePort());
        return base + "routes: [{to: 1, via: a}]";
    }

    private Path write(String name, String more) throws IOException {
        return Files.writeString(directory.resolve(name), base + more);
    }

    private void assertRefused(String words, String... message) {
        String before = output("config show");
        Result result = run(words);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains(message);
        assertThat(output("config show")).isEqualTo(before);
    }

    private void awaitUndo() throws InterruptedException {
        for (int tries = 0;
                tries < 1200 && output("config history").contains("left to confirm");
                tries++) {
            Thread.sleep(50);
        }
    }

    @Test
    void appliesComparesAndRollsBackAcrossARestart() throws Exception {
        String original = output("config show");
        Path other =
                write("other.yaml", "cna: 5\nroutes: [{to: 1, via: a, cost: 2}, {to: 2, via: a}]");
        String diff =
                """
                ~ cna: (default) -> 0x000005
                ~ route 0x000001 via a cost 1 -> via a cost 2
                + route 0x000002 via a cost 1
                """;
        assertThat(output("config diff " + other)).isEqualTo(diff);
        assertThat(output("config apply --dry-run " + other))
                .isEqualTo(diff + "dry run: nothing was changed\n");
        assertThat(output("config show")).isEqualTo(original);
        assertThat(output("config apply --comment 'é|\"x\"' " + other))
                .isEqualTo(diff + "commit 2\n");
        assertThat(output("config apply " + other)).isEqualTo("nothing to change\n");
        output("route del 2");

        restart();

        assertThat(output("config diff --commit 2")).isEqualTo(diff);
        assertThat(output("config diff --commit 3 2")).isEqualTo("+ route 0x000002 via a cost 1\n");
        assertThat(
                        output("config history")
                                .lines()
                                .skip(2)
                                .findFirst()
                                .orElseThrow()
                                .replaceAll(" +", " "))
                .matches(" 2 \\S+Z .*")
                .endsWith(
                        "%s apply %s ~ cna: (default) -> 0x000005 and 2 more é|\"x\""
                                .formatted(Files.getOwner(file).getName(), other.toRealPath()));
        assertThat(output("config rollback 1")).endsWith("commit 4\n");
        assertThat(output("config show")).isEqualTo(original);
        assertThat(output("config rollback"))
                .contains("(default) -> 0x000005")
                .endsWith("commit 5\n");
        assertRefused("config rollback 6", "history has commits 1 to 5");
    }

    @Test
    void aReloadKeepsWhatCommandsDidAndABadFileChangesNothing() throws Exception {
        output("route add 2 --via a");
        write("sw.yaml", "metrics: 9479\nroutes: [{to: 1, via: a}, {to: 3, via: a}]");

        Result reload = run("config reload");

        assertThat(reload.out()).isEqualTo("+ route 0x000003 via a cost 1\ncommit 3\n");
        assertThat(reload.err()).contains("'metrics' is read only at start");
        assertThat(output("config diff")).isEqualTo("- route 0x000002 via a cost 1\n");
        assertThat(run("config reload").err()).contains("differs from the file in 1 item");
        write("sw.yaml", "routes: [{to: 1, via: zz}]");
        assertRefused("config reload", "sw.yaml:6: via: 'zz' is not a port", "CONFIG_INVALID");
        assertRefused("config apply " + file, "sw.yaml:6: via: 'zz' is not a port");
    }

    @Test
    void theDaemonsOwnFileIsNotMergedAgainOnceItIsApplied() throws Exception {
        output("config apply " + write("sw.yaml", "routes: [{to: 2, via: a}]"));
        output("route del 2");

        restart();

        assertThat(output("route list --json")).isEqualTo("[]\n");
    }

    @Test
    void aPortThatCannotBeOpenedRefusesTheWholeCommit() throws Exception {
        try (var taken = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            Path other =
                    write(
                            "other.yaml",
                            "  - {name: b, peer: 9, listen: " + taken.getLocalPort() + "}");

            assertRefused("config apply " + other, "port b: ", "PORT_UNAVAILABLE");
        }
        assertThat(output("config history")).hasLineCount(2);
    }

    @Test
    void commitsOnTrialAreUndoneTogetherUnlessConfirmed() throws Exception {
        String original = output("config show");
        Path other = write("other.yaml", "");
        assertThat(output("config apply --confirm-within 1h " + other))
                .contains("commit 2 is undone in");
        assertRefused(
                "route add 2 --via a", "commit 2 waits for confirmation", "COMMIT_UNCONFIRMED");
        output("config apply --confirm-within 1s " + write("other.yaml", "cna: 5"));

        awaitUndo();

        assertThat(output("config show")).isEqualTo(original);
        assertRefused("config confirm", "commit 4: rollback to 1 (not confirmed in time)");
    }

    @Test
    void aTrialOutlastsARestartAndEndsByConfirmationOrRollback() throws Exception {
        output("config apply --confirm-within 1h " + write("other.yaml", "cna: 5"));
        restart();
        assertThat(output("config confirm")).isEqualTo("commit 2 is confirmed\n");
        restart();
        assertThat(output("config history"))
                .contains("(confirmed by ")
                .doesNotContain("left to confirm");

        output("config apply --confirm-within 1h " + write("other.yaml", "cna: 6"));
        output("config apply --confirm-within 1h " + write("other.yaml", "cna: 7"));

        assertThat(output("config rollback")).isEqualTo("~ cna: 0x000007 -> 0x000005\ncommit 5\n");
        assertRefused("config confirm", "NOTHING_TO_CONFIRM");
    }

    @Test
    void aStartUndoesATrialThatRanOutOrThatAnEditOfTheFileOvertook() throws Exception {
        String original = output("config show");
        output("config apply --confirm-within 1s " + write("other.yaml", "cna: 5"));
        daemon.close();
        Thread.sleep(1000);
        launch();
        assertThat(output("config show")).isEqualTo(original);

        output("config apply --confirm-within 1h " + write("other.yaml", "cna: 6"));
        write("sw.yaml", "adaptive: true\nroutes: [{to: 1, via: a}]");
        restart();

        assertThat(output("config diff --commit 3 6")).isEqualTo("~ adaptive: (default) -> true\n");
        assertRefused("config confirm", "NOTHING_TO_CONFIRM");
    }
}
