package io.ubswitch.deploy;

import static io.ubswitch.deploy.TestFabric.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ubswitch.config.PortType;
import io.ubswitch.forwarding.FabricMember;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.lab.AeronHosts;
import io.ubswitch.lab.Child;
import io.ubswitch.lab.Lab;
import io.ubswitch.lab.Program;
import io.ubswitch.lab.TwoHosts;
import io.ubswitch.lab.up.LabHome;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A real daemon runs with copies of classes in which a bug is planted, so the product needs no hook
 * for one.
 */
@Tag("long")
class ForwardingCrashTest {
    /** Throws once there is a file with its thread's name. */
    public static final class Bug {
        private static final String DIRECTORY = "bug.directory";

        private Bug() {}

        public static void strike() throws IOException {
            Path order = Path.of(System.getProperty(DIRECTORY), Thread.currentThread().getName());
            if (Files.exists(order)) {
                if (Files.readString(order).equals("AssertionError")) {
                    throw new AssertionError("planted");
                }
                throw new IllegalStateException("planted");
            }
        }
    }

    private static final class StrikeFirst implements CodeTransform {
        @Override
        public void atStart(CodeBuilder code) {
            code.invokestatic(ClassDesc.of(Bug.class.getName()), "strike", ConstantDescs.MTD_void);
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
        }
    }

    @ParameterizedTest(name = "{1} in {0}")
    @CsvSource({
        "forwarding-0, IllegalStateException",
        "forwarding-1, AssertionError",
        "agent, IllegalStateException"
    })
    void endsTheProcessWithTheThreadAndTheCauseInItsLog(String thread, String fault)
            throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "needs two CPUs");
        try (Lab lab = Lab.open()) {
            plant(lab.directory(), Shard.class, "doWork");
            plant(lab.directory(), FabricMember.class, "poll");
            // Its manager keeps the agent awake, and the calls of its links do so for the others.
            String threads = "cpus: [0, 1]\nfabric-manager: true\n";
            Child daemon =
                    lab.onFreePorts(
                            free ->
                                    start(
                                            lab,
                                            threads
                                                    + TwoHosts.switched(free)
                                                            .switchSettings(PortType.UDP)));

            order(lab, thread, fault);

            assertCrash(daemon, thread, fault);
        }
    }

    /** Aeron would hand what its callbacks throw to an error handler, and go on. */
    @ParameterizedTest(name = "{0}.{1}")
    @CsvSource({"AeronCarrier, copyIn, forwarding-0", "Supervisor, runOnce, ubswitch-aeron"})
    void soDoesABugOnTheWayThroughAeron(String type, String method, String thread)
            throws Exception {
        try (Lab lab = Lab.open()) {
            plant(lab.directory(), Class.forName("io.ubswitch.aeron." + type), method);
            var hosts = new AeronHosts(lab.directory().resolve("aeron"), false);
            Child daemon = start(lab, hosts.switchSettings());

            try (var _ = hosts.contextOfA().open()) {
                order(lab, thread, "IllegalStateException");

                assertCrash(daemon, thread, "IllegalStateException");
            }
        }
    }

    @Test
    void andOneInTheSwitchesThatShareALabsProcess() throws Exception {
        try (Lab lab = Lab.open()) {
            plant(lab.directory(), Class.forName("io.ubswitch.lab.up.SharedSwitches"), "turn");
            Path labs = lab.directory().resolve("labs");
            var command = new ArrayList<>(List.of("env", LabHome.VARIABLE + "=" + labs));
            var up = List.of("lab", "up", "line:2", "--mode", "shared", "--foreground", "--json");
            command.addAll(planted(lab, new Program("ubswitch", "io.ubswitch.cli.Main"), up));
            Child supervisor = lab.start("supervisor", command);
            supervisor.awaitText("\"troubles\"");

            order(lab, "switches", "AssertionError");

            assertCrash(supervisor, "switches", "AssertionError");
            Path log = labs.resolve(".crash.log");
            assertThat(log).content().contains("lab line: stopping", "AssertionError: planted");
            assertThatThrownBy(() -> new LabHome(labs).choose("line"))
                    .hasMessageEndingWith("a lab has crashed, see " + log);
        }
    }

    private static void order(Lab lab, String thread, String fault) throws IOException {
        Path order = Files.writeString(lab.directory().resolve("order"), fault);
        Files.move(order, order.resolveSibling(thread));
    }

    private static void assertCrash(Child daemon, String thread, String fault) throws IOException {
        assertThat(daemon.awaitExit(PATIENCE)).isEqualTo(1);
        assertThat(daemon.errors())
                .contains("stopping after an internal error in thread " + thread + "\n")
                .contains(fault + ": planted\n\tat ");
    }

    private static void plant(Path directory, Class<?> type, String method) throws IOException {
        String name = type.getName().replace('.', '/') + ".class";
        var transform =
                ClassTransform.transformingMethodBodies(
                        it -> it.methodName().equalsString(method), new StrikeFirst());
        Path copy = directory.resolve(name);
        Files.createDirectories(copy.getParent());
        try (InputStream original = type.getResourceAsStream("/" + name)) {
            var model = ClassFile.of().parse(original.readAllBytes());
            Files.write(copy, ClassFile.of().transformClass(model, transform));
        }
    }

    private static Child start(Lab lab, String further) throws IOException {
        String settings = "name: sw\nrun-dir: run\nstate-dir: state\n" + further;
        Path config = Files.writeString(lab.directory().resolve("sw.yaml"), settings);
        Child daemon =
                lab.start("switch", planted(lab, Program.SWITCH, List.of("--config", "" + config)));
        daemon.awaitText("is ready");
        return daemon;
    }

    private static List<String> planted(Lab lab, Program program, List<String> arguments)
            throws IOException {
        var command = new ArrayList<>(program.command(arguments));
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, lab.directory() + File.pathSeparator + command.get(classPath));
        command.add(1, "-D" + Bug.DIRECTORY + "=" + lab.directory());
        return command;
    }
}
