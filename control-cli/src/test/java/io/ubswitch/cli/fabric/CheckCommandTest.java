package io.ubswitch.cli.fabric;

import static io.ubswitch.cli.Result.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.cli.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static final String LEFT =
            """
            name: left
            ports:
              - {name: host, listen: 9001, peer: 9101}
              - {name: trunk, listen: "0.0.0.0:9002", peer: "localhost:9003"}
            routes:
              - {to: 0x000101, via: host}
            """;
    private static final String RIGHT =
            """
            name: right
            ports:
              - {name: trunk, listen: 9003, peer: 9002}
              - {name: host, listen: 9004, peer: 9104}
            routes:
              - {to: default, via: trunk}
            """;
    private static final String TO_THE_RIGHT = "  - {to: 0x000200/16, via: trunk}\n";
    private static final String TO_ITS_HOST = "  - {to: 0x000202, via: host}\n";

    @TempDir Path directory;

    @Test
    void minimumHopOnARingFailsWithItsCycle() {
        Result result = execute("fabric", "check", "ring:5", "--routing", "MinHop");

        assertThat(result.status()).isOne();
        assertThat(result.out())
                .isEqualTo(
                        """
                        Hosts 5, switches 5, links 10
                        reachable  ok: all 20 pairs
                        loops      ok: none
                        deadlock   FAILED: each of these links can wait for the next, and the last for the first:
                          s0:0 -> s1:0
                          s1:1 -> s2:0
                          s2:1 -> s3:0
                          s3:1 -> s4:0
                          s4:1 -> s0:1
                        lanes      ok: no frame changes its lane
                        """);
        assertThat(result.err()).contains("FABRIC_UNSOUND");
    }

    @Test
    void theDefaultPassesAndCountsItsLanes() {
        assertThat(execute("fabric", "check", "ring:5", "--json"))
                .isEqualTo(
                        new Result(
                                0,
                                "{\"ok\":true,\"hosts\":5,\"switches\":5,\"links\":10,\"pairs\":20,\"unreachable_pairs\":0,\"lane_steps\":1}\n",
                                ""));
    }

    @Test
    void configsAreJoinedByTheirAddressesAndReadByLongestPrefix() throws IOException {
        Result result = check(LEFT + TO_THE_RIGHT, RIGHT + TO_ITS_HOST);

        assertThat(result.out())
                .startsWith("Hosts 2, switches 2, links 3\nreachable  ok: all 2 pairs");
        assertThat(result.status()).isZero();
    }

    @Test
    void configsWithPortsOnlyAreCheckedAsTheirManagerWouldRouteThem() throws IOException {
        String left = LEFT.substring(0, LEFT.indexOf("routes:"));
        String right = RIGHT.substring(0, RIGHT.indexOf("routes:"));

        assertThat(check(left, right).status()).isOne();
        assertThat(check(left, right + "fabric-manager: true").out()).contains("ok: all 2 pairs");
    }

    @Test
    void aMissingRouteIsNamedWithItsPath() throws IOException {
        assertThat(check(LEFT, RIGHT + TO_ITS_HOST).out())
                .contains(
                        """
                        FAILED: 1 of 2 pairs have a path that does not arrive; from 0x000101 to 0x000202:
                          0x000101:0 -> left:host
                          left has no route there
                        """);
    }

    @Test
    void aDisabledPortStrandsFramesAndARouteBackLoops() throws IOException {
        String disabled = RIGHT.replace("peer: 9104", "peer: 9104, admin: disabled");

        assertThat(check(LEFT + TO_THE_RIGHT, disabled + TO_ITS_HOST).out())
                .contains("2 of 2 pairs", "0x000202 has no link on any port that leads there");
        assertThat(
                        check(
                                        LEFT + TO_THE_RIGHT,
                                        RIGHT + TO_ITS_HOST.replace("host", "[host, trunk]"))
                                .out())
                .contains(
                        "frames for 0x000202 can circle:\n"
                                + "  left:trunk -> right:trunk\n"
                                + "  right:trunk -> left:trunk\n");
    }

    @Test
    void mistakesAreExplained() throws IOException {
        assertThat(execute("fabric", "check", "ring:5", "--routing", "best").err())
                .contains("'best' is not a routing engine; use min-hop");
        assertThat(check(LEFT, "name: right\nprots: []\n").err()).contains("right.yaml:2");
    }

    private Result check(String left, String right) throws IOException {
        return execute(
                "fabric",
                "check",
                "--configs",
                Files.writeString(directory.resolve("left.yaml"), left).toString(),
                Files.writeString(directory.resolve("right.yaml"), right).toString());
    }
}
