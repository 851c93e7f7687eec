package io.ubswitch.deploy.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.deploy.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the profile {@code packages} built, as its users meet it. */
@Tag("long")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class PackagesTest {
    private static final String INSTALL = "dpkg --install /packages/*.deb";
    private static final String AS_SERVICE =
            "setpriv --reuid ubswitch --regid ubswitch --clear-groups ";
    private static final String AS_OPERATOR =
            "setpriv --reuid nobody --regid nogroup --groups ubswitch ";
    private static final String AS_STRANGER =
            "setpriv --reuid nobody --regid nogroup --clear-groups ";

    /** What systemd does for ubswitch.service, short of the sandbox. */
    private static final String START =
            """
            export RUNTIME_DIRECTORY=/run/ubswitch/default STATE_DIRECTORY=/var/lib/ubswitch/default
            install -d -o ubswitch -g ubswitch -m 0750 $RUNTIME_DIRECTORY $STATE_DIRECTORY
            umask 0027
            %s --no-new-privs ubswitchd --config /etc/ubswitch/ubswitch.yaml >/tmp/log 2>&1 &
            echo $! >/tmp/pid
            until grep -q 'is ready' /tmp/log; do kill -0 $! || { cat /tmp/log; exit 1; }; sleep 0.1; done
            """
                    .formatted(AS_SERVICE);

    private static final String STOP =
            """
            kill $(cat /tmp/pid)
            while grep -qs '^State:.[^Z]' /proc/$(cat /tmp/pid)/status; do sleep 0.1; done
            rm -r /run/ubswitch/default
            cat /tmp/log
            """;

    /** A stand-in that notes what it is asked, and has one instance running. */
    private static final String FAKE_SYSTEMD =
            """
            mkdir -p /run/systemd/system
            rm -f /usr/sbin/policy-rc.d
            cat >$(command -v systemctl) <<'END'
            #!/bin/sh
            echo "$*" >>/tmp/systemctl
            case $* in
            *is-enabled*) echo enabled ;;
            *list-units*) echo 'ubswitch@leaf.service loaded active running' ;;
            esac
            END
            """;

    private static Path packages;

    @TempDir Path directory;

    @BeforeAll
    static void findPackages() {
        String built = System.getProperty("ubswitch.packages");
        assumeTrue(built != null, "needs the profile 'packages'");
        packages = Path.of(built);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dpkg --extract /packages/*.deb . && ln -s \"$PWD/usr/bin/ubswitch\" /tmp/link",
                "tar xf /packages/*.tar.gz && ln -s \"$PWD\"/ubswitch-*/bin/ubswitch /tmp/link"
            })
    void runsTheDemoWhereItWasUnpackedWithNoJavaInstalled(String unpack) throws Exception {
        Tool.required("dpkg");
        try (var host = new ScratchHost(directory, packages)) {
            host.run("mkdir '/tmp/a place'; cd '/tmp/a place'; " + unpack);

            assertThat(host.attempt("java -version").status()).isEqualTo(127);
            assertThat(host.run(AS_STRANGER + "/tmp/link demo")).contains("bytes were verified.");
        }
    }

    @Test
    void itsRuntimeHasAllThatASoakNeeds() throws Exception {
        try (var host = new ScratchHost(directory, packages)) {
            host.run("tar xf /packages/*.tar.gz -C /tmp");

            Tool.Result soak = host.attempt("/tmp/ubswitch-*/bin/ubperf soak -D 2");

            assertThat(soak.status()).as(soak.out() + soak.err()).isZero();
        }
    }

    @Test
    void upgradeAndRemovalKeepConfigAndStateAndAPurgeDeletesThem() throws Exception {
        Tool.required("dpkg");
        Tool.required("systemd-sysusers");
        try (var host = new ScratchHost(directory, packages)) {
            host.run(INSTALL);
            assertThat(host.run("systemctl --root=/ is-enabled ubswitch")).isEqualTo("enabled\n");
            host.run("echo 'cpus: [0]' >>/etc/ubswitch/ubswitch.yaml");
            host.run(START);
            host.run(AS_OPERATOR + "ubswitch port add a --type aeron");
            host.run(AS_OPERATOR + "ubswitch route add 0x000202 --via a");
            assertThat(host.run(AS_OPERATOR + "ubswitch config history")).contains("nobody");
            assertThat(host.run(AS_OPERATOR + "ubswitch doctor")).contains("sw1, which is running");
            host.run("echo 'name: sw1' >/tmp/bare.yaml");
            assertThat(host.run("ubswitch doctor --config /tmp/bare.yaml")).contains("is running");
            assertThat(host.attempt(AS_STRANGER + "ubswitch port list").err())
                    .containsIgnoringCase("permission denied");
            assertThat(
                            host.run(
                                    "exec 3<>/dev/tcp/127.0.0.1/9479; printf 'GET /metrics"
                                            + " HTTP/1.0\\r"
                                            + "\\n"
                                            + "\\r"
                                            + "\\n"
                                            + "' >&3; cat <&3"))
                    .contains("ubswitch_port_rx_frames_total{port=\"a\"", "jvm_memory");
            assertThat(host.run(STOP)).doesNotContain("Exception", "Error", "WARNING");
            assertThat(host.run(AS_OPERATOR + "ubswitch events")).contains("commit");

            host.run("systemctl --root=/ disable ubswitch");
            host.run(
                    """
                    dpkg-deb --raw-extract /packages/*.deb /tmp/next
                    sed -i 's/^Version: .*/&+1/' /tmp/next/DEBIAN/control
                    dpkg-deb --build -Znone /tmp/next /tmp/next.deb
                    dpkg --install /tmp/next.deb
                    """);
            assertThat(host.attempt("systemctl --root=/ is-enabled ubswitch").out())
                    .isEqualTo("disabled\n");
            host.run("dpkg --remove ubswitch; test ! -e /usr/lib/ubswitch");
            host.run(INSTALL);
            host.run(START);
            assertThat(host.run("ubswitch config show")).contains("0x000202", "cpus: [0]");
            host.run(STOP);

            host.run("dpkg --purge ubswitch");
            assertThat(host.run("find /etc /usr /var -xdev -iname '*ubswitch*'")).isEmpty();
        }
    }

    @Test
    void underSystemdItStartsRestartsAndStopsTheUnits() throws Exception {
        Tool.required("dpkg");
        Tool.required("systemctl");
        try (var host = new ScratchHost(directory, packages)) {
            host.run(FAKE_SYSTEMD);
            host.run(INSTALL);
            assertThat(host.run("cat /tmp/systemctl"))
                    .containsSubsequence("daemon-reload", " start ubswitch.service");

            assertThat(host.run("rm /tmp/systemctl; " + INSTALL + "; cat /tmp/systemctl"))
                    .containsSubsequence("daemon-reload", "restart ubswitch@leaf.service")
                    .doesNotContain("stop");
            assertThat(host.run("dpkg --remove ubswitch; cat /tmp/systemctl"))
                    .contains("stop ubswitch.service ubswitch@*.service");
        }
    }

    @Test
    void systemdAcceptsTheUnitsAndFindsThemHardened() throws Exception {
        Tool.required("dpkg");
        Tool.required("systemd-analyze");
        try (var host = new ScratchHost(directory, packages)) {
            // Some hosts are set to install no manuals, and the units name theirs.
            host.run("dpkg --path-include='/usr/share/man/*' --install /packages/*.deb");
            host.run(
                    "install -D -t /etc/systemd/system/ubswitch@ip.service.d"
                            + " /usr/share/ubswitch/systemd/tun.conf -m 644");

            for (String unit : List.of("ubswitch", "ubswitch@leaf", "ubswitch@ip")) {
                assertThat(host.run("systemd-analyze verify " + unit + ".service 2>&1")).isEmpty();
                host.run(
                        "systemd-analyze security --offline=true --threshold=20 "
                                + unit
                                + ".service");
            }
        }
    }

    @Test
    void lintianFindsNoErrorsOrWarnings() throws Exception {
        Tool.required("lintian").run("--fail-on", "error,warning", only(packages, ".deb")).orFail();
    }

    @Test
    void everyJarHasItsNoticeAndOneWithoutFailsTheBuild() throws Exception {
        Tool.required("tar").run("xf", only(packages, ".tar.gz"), "-C", directory).orFail();
        Path tree = only(directory, "");
        Path notices = tree.resolve("share/doc/notices");
        String index = Files.readString(notices.resolve("README"));

        try (Stream<Path> jars = Files.list(tree.resolve("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString()))
                    .filteredOn(name -> !name.startsWith("ubswitch-"))
                    .hasSizeGreaterThan(10)
                    .allMatch(name -> index.contains("\n" + name + "\n"));
        }
        assertThat(index.lines().filter(line -> line.startsWith("    see ")))
                .flatMap(line -> List.of(line.substring("    see ".length()).split(" ")))
                .allMatch(text -> Files.exists(notices.resolve(text)));
        assertThat(notices.resolve("Apache-2.0.txt")).content().contains("Grant of Patent License");
        assertThat(tree.resolve("runtime/legal/java.base/LICENSE"))
                .content()
                .contains("GNU General");

        Files.createFile(tree.resolve("lib/a-stranger-1.0.jar"));
        Path script =
                Path.of(System.getProperty("ubswitch.home"), "deploy/packaging/collect-notices");
        Tool.Result result = new Tool(script).run(tree, packages.resolveSibling("third-party"));
        assertThat(result.err()).contains("no licence is declared for a-stranger-1.0.jar");
        assertThat(result.status()).isOne();
    }

    /** With no container engine, the file's steps are taken by hand. */
    @Test
    void theStepsOfTheContainerFileGiveASwitchThatRuns() throws Exception {
        Tool.required("useradd");
        String file = Files.readString(packages.resolve("Containerfile")).replace("\\\n", "");
        String environment = "export " + step(file, "ENV") + "\n";
        String user =
                "setpriv --clear-groups --reuid " + step(file, "USER").replace(":", " --regid ");
        try (var host = new ScratchHost(directory, packages)) {
            host.run("tar xf /packages/" + step(file, "ADD").replace(" ", " -C "));
            host.run(step(file, "RUN"));
            host.run(environment + user + " " + words(step(file, "CMD")) + " >/tmp/log 2>&1 &");

            String check = user + " " + words(step(file, "HEALTHCHECK CMD"));
            host.run(
                    environment
                            + "for try in {1..100}; do "
                            + check
                            + " && exit; sleep 0.2; done; cat /tmp/log; false");
            assertThat(host.run("ls /var/lib/ubswitch/default")).contains("journal");
        }
    }

    private static String step(String containerFile, String instruction) {
        return containerFile
                .lines()
                .filter(line -> line.startsWith(instruction + " "))
                .map(line -> line.substring(instruction.length() + 1))
                .findFirst()
                .orElseThrow();
    }

    private static String words(String jsonArray) {
        return jsonArray.replaceAll("[\\[\\],]", "");
    }

    private static Path only(Path parent, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            List<Path> found = files.filter(file -> file.toString().endsWith(suffix)).toList();
            assertThat(found).hasSize(1);
            return found.getFirst();
        }
    }
}
