package io.ubswitch.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The product contacts no address that it was not given. Its commands run under strace, in
 * namespaces that have only loopback, and a host name that only a name server could resolve.
 */
@Tag("long")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ContactsTest {
    private static final Pattern ADDRESS = Pattern.compile("\\{sa_family=(AF_\\w+)([^}]*)}");
    private static final Pattern DETAIL = Pattern.compile("htons\\((\\d+)\\)|\"([^\"]*)\"");

    /** The kernel, and the C library's local services for the names of users. */
    private static final Pattern SYSTEM =
            Pattern.compile("AF_NETLINK|AF_UNSPEC|/var/run/nscd/socket|/run/systemd/userdb/.*");

    private static final String CONFIG =
            """
            name: sw
            run-dir: run
            state-dir: state
            metrics: 127.0.0.1:9479
            fabric-manager: true
            ports:
              - {name: a, listen: 9000, peer: 9001, key-file: key}
              - {name: b, listen: 9002, peer: 9003}
              - {name: c, type: raw, listen: 9004, peer: 9005}
              - {name: d, type: aeron, listen: 9006, peer: 9007, aeron-dir: aeron}
            routes: [{to: 0x201, via: a}, {to: 0x202, via: b}, {to: 0x203, via: c}]
            """;

    private static final String SESSION =
            """
            export UBSWITCH_RUN_DIR=$PWD/run UBSWITCH_INSPECT=$PWD/inspect
            client='--cna 0x201 --listen 9001 --via 9000 --key-file key --timeout 120'
            ubswitchd --config sw.yaml 2> log & daemon=$!
            ubswitch host --cna 0x202 --listen 9003 --via 9002 --metrics 9480 & host=$!
            trap 'kill $daemon $host; wait' EXIT
            until grep -q 'is ready' log; do kill -0 $daemon; sleep 0.2; done
            ubswitch copy sw.yaml 0x202 $client
            ubswitch port add e --type raw --listen 9008 --peer 9009
            ubswitch ping -c 1 -W 60 0x202
            ubswitch endpoint show
            ubswitch fabric show
            ubswitch config history
            ubswitch events
            ubswitch doctor || true
            ubperf --version
            exec 3<> /dev/tcp/127.0.0.1/9479
            printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3
            cat <&3
            """;

    @TempDir Path directory;

    @BeforeEach
    void requireTools() throws Exception {
        Stream.of("strace", "ip", "hostname", "bash").forEach(Tool::required);
        var probe = Tool.required("unshare").run("--net", "--uts", "strace", "true");
        assumeTrue(probe.status() == 0, "needs root, and the right to trace");
    }

    @Test
    void daemonCommandsAndEndpointsContactOnlyWhatTheyWereGiven() throws Exception {
        Files.writeString(directory.resolve("sw.yaml"), CONFIG);
        Files.writeString(directory.resolve("key"), "k".repeat(32));

        assertThat(trace(SESSION)).contains("verified", "ubswitch_port_rx_frames_total");

        assertThat(contacts())
                .contains("127.0.0.1:9000", "127.0.0.1:9003", "127.0.0.1:9007", "run/control.sock")
                .isSubsetOf(
                        "127.0.0.1:9000",
                        "127.0.0.1:9001",
                        "127.0.0.1:9002",
                        "127.0.0.1:9003",
                        "127.0.0.1:9005",
                        "127.0.0.1:9007",
                        "127.0.0.1:9009",
                        "127.0.0.1:9479",
                        "run/control.sock",
                        "inspect/0x000202.sock");
    }

    @Test
    void aStrayDatagramWouldBeSeen() throws Exception {
        trace("bash -c 'echo > /dev/udp/127.0.0.1/7999'");

        assertThat(contacts()).containsExactly("127.0.0.1:7999");
    }

    private String trace(String script) throws Exception {
        Files.writeString(directory.resolve("script"), script);
        String bin = Path.of(System.getProperty("ubswitch.home"), "bin").toString();
        String traced =
                """
                cd "$0"; ip link set lo up; hostname unlisted.invalid
                exec strace -f --seccomp-bpf -qq -v -e abbrev=none -s 0 -e signal=none -o calls \
                    -e trace=connect,sendto,sendmsg,sendmmsg bash -e script
                """;
        return Tool.required("unshare")
                .with("PATH", bin + ":" + System.getenv("PATH"))
                .run("--net", "--uts", "sh", "-ec", traced, directory)
                .orFail();
    }

    /** Every address that a process connected or sent to. */
    private Set<String> contacts() throws IOException {
        Set<String> contacts = new TreeSet<>();
        ADDRESS.matcher(Files.readString(directory.resolve("calls")))
                .results()
                .map(address -> describe(address.group(1), address.group(2)))
                .filter(SYSTEM.asMatchPredicate().negate())
                .forEach(contacts::add);
        return contacts;
    }

    private String describe(String family, String fields) {
        String name = family;
        String port = "";
        for (Matcher detail = DETAIL.matcher(fields); detail.find(); ) {
            if (detail.group(1) == null) {
                name = detail.group(2).replace("::ffff:", "").replace(directory + "/", "");
            } else {
                port = ":" + detail.group(1);
            }
        }
        return name + port;
    }
}
