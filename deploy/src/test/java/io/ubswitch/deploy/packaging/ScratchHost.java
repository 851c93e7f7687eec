package io.ubswitch.deploy.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.deploy.Tool;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A throw-away copy of this host without Java, the checkout or a network: an overlay in namespaces
 * of its own. The packages are in its {@code /packages}. All its processes end with it.
 */
final class ScratchHost implements AutoCloseable {
    private static final String SET_UP =
            """
            mount -t tmpfs scratch "$1"
            cd "$1"
            mkdir upper work root
            mount -t overlay scratch -o lowerdir=/,upperdir=upper,workdir=work root
            mount --rbind /dev root/dev
            mount -t proc -o ro proc root/proc
            mount -t sysfs -o ro sysfs root/sys
            for hidden in /dev/shm /run /tmp /usr/lib/jvm "$3" "$4"; do
                if [ -d "root$hidden" ]; then mount -t tmpfs scratch "root$hidden"; fi
            done
            cp -r "$2" root/packages
            ip link set lo up
            echo ready
            exec cat
            """;

    private final Process holder;
    private final Path root;

    ScratchHost(Path emptyDirectory, Path packages) throws IOException {
        Tool.required("unshare");
        root = emptyDirectory.resolve("root");
        holder =
                new ProcessBuilder(
                                "unshare",
                                "--mount",
                                "--net",
                                "--pid",
                                "--kill-child",
                                "sh",
                                "-ec",
                                SET_UP,
                                "set-up",
                                emptyDirectory.toString(),
                                packages.toString(),
                                System.getProperty("java.home"),
                                System.getProperty("ubswitch.home"))
                        .redirectErrorStream(true)
                        .start();
        String answer = holder.inputReader(UTF_8).readLine();
        assumeTrue("ready".equals(answer), "needs root, namespaces and overlays: " + answer);
    }

    /** Runs shell commands as root, which all must succeed, and returns their output. */
    String run(String script) throws IOException, InterruptedException {
        return attempt(script).orFail();
    }

    Tool.Result attempt(String script) throws IOException, InterruptedException {
        String namespaces = "/proc/" + holder.pid() + "/ns/";
        return Tool.required("nsenter")
                .run(
                        "--mount=" + namespaces + "mnt",
                        "--net=" + namespaces + "net",
                        "--pid=" + namespaces + "pid_for_children",
                        "chroot",
                        root,
                        "env",
                        "--ignore-environment",
                        "PATH=/usr/sbin:/usr/bin:/sbin:/bin",
                        "LANG=C.UTF-8",
                        "bash",
                        "-ec",
                        script);
    }

    @Override
    public void close() {
        holder.destroyForcibly().onExit().join();
    }
}
