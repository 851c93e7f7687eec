package io.ubswitch.deploy;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import java.lang.foreign.Linker;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Timer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table of modules in docs/architecture.md, as rules. */
final class ArchitectureRules {
    /** A module and its packages below {@code io.ubswitch}. */
    private record Layer(String name, List<String> packages) {
        static Layer of(String name, String... packages) {
            return new Layer(name, List.of(packages));
        }
    }

    private static final List<Layer> MODULES =
            List.of(
                    Layer.of("wire", "wire", "status"),
                    Layer.of("link", "link"),
                    Layer.of("management-agent", "management"),
                    Layer.of("forwarding-core", "forwarding"),
                    Layer.of("ports", "ports"),
                    Layer.of("ports-aeron", "aeron"),
                    Layer.of("endpoint", "endpoint"),
                    Layer.of("testkit", "testkit"),
                    Layer.of("examples", "examples"),
                    Layer.of("config", "config"),
                    Layer.of("fabric-manager", "fabric"),
                    Layer.of("switch-daemon", "daemon"),
                    Layer.of("lab", "lab"),
                    Layer.of("control-cli", "cli"),
                    Layer.of("perf", "perf"));

    private static final DescribedPredicate<JavaClass> ENDPOINT_AND_ITS_NEEDS =
            below(Stream.of("status", "wire", "link", "management", "ports", "endpoint"));

    private static final DescribedPredicate<JavaClass> PROTOCOL =
            below(
                            Stream.of(
                                    "fabric.topology",
                                    "fabric.routing",
                                    "fabric.discovery",
                                    "fabric.manager",
                                    "status",
                                    "wire",
                                    "link",
                                    "management",
                                    "forwarding",
                                    "endpoint.transport",
                                    "endpoint.transaction",
                                    "endpoint.jetty",
                                    "endpoint.memory",
                                    "endpoint.engine",
                                    "endpoint.support"))
                    .or(
                            named(
                                    "io\\.ubswitch\\.endpoint\\.loadstore\\.(Arbiter|Holder|Copy)(\\$.*)?"));

    private static final DescribedPredicate<JavaClass> OUTSIDE_WORLD =
            resideInAnyPackage(
                            "java.net..",
                            "javax.net..",
                            "java.nio.channels..",
                            "java.nio.file..",
                            "java.util.concurrent.locks..",
                            "java.util.logging..",
                            "org.slf4j..",
                            "io.ubswitch.ports..",
                            "io.ubswitch.aeron..")
                    .or(
                            belongToAnyOf(
                                    Thread.class,
                                    ProcessBuilder.class,
                                    System.Logger.class,
                                    IO.class,
                                    Linker.class,
                                    Clock.class,
                                    InstantSource.class,
                                    Date.class,
                                    Timer.class))
                    .or(named("java\\.io\\.(File.*|RandomAccessFile)"))
                    .or(named("java\\.util\\.concurrent\\..*(Execut|ForkJoin|Future|Blocking).*"));

    /** Members of classes that are otherwise harmless. */
    private static final Pattern OUTSIDE_MEMBER =
            Pattern.compile(
                    "java\\.lang\\.System\\.(nanoTime|currentTimeMillis|in|out|err)"
                            + "|java\\.time\\.\\w+\\.now"
                            + "|java\\.util\\.concurrent\\.TimeUnit\\.(sleep|timedWait)");

    static final ArchRule MODULE_ORDER =
            CompositeArchRule.of(
                    IntStream.range(0, MODULES.size() - 1)
                            .mapToObj(ArchitectureRules::usesNoLaterModule)
                            .toList());

    static final ArchRule EVERY_CLASS_IN_A_MODULE = classes().should(be(in(MODULES)));

    /**
     * The endpoint's public packages are left out, since they and its internals know each other.
     */
    static final ArchRule NO_CIRCLES =
            slices().matching("io.ubswitch.(**)")
                    .that(
                            describe(
                                    "are not the endpoint's",
                                    slice -> !slice.getNamePart(1).startsWith("endpoint")))
                    .should()
                    .beFreeOfCycles();

    static final ArchRule ENDPOINT_NEEDS_ONLY_THE_JDK =
            classes()
                    .that(ENDPOINT_AND_ITS_NEEDS)
                    .should()
                    .onlyDependOnClassesThat(
                            ENDPOINT_AND_ITS_NEEDS.or(
                                    resideInAnyPackage(
                                            "java..", "javax.crypto..", "org.jspecify..")))
                    .because("a library's dependencies and JVM flags become its users'");

    static final ArchRule PROTOCOL_DOES_NO_IO =
            noClasses()
                    .that(PROTOCOL)
                    .should()
                    .dependOnClassesThat(OUTSIDE_WORLD)
                    .orShould()
                    .accessTargetWhere(
                            describe("a clock or a stream", ArchitectureRules::reachesOutside))
                    .because("protocol code takes bytes and nowNs, so that it can be simulated");

    private ArchitectureRules() {}

    /** The modules that none of these classes belongs to. */
    static List<String> emptyModules(Collection<JavaClass> classes) {
        return MODULES.stream()
                .filter(module -> classes.stream().noneMatch(in(List.of(module))))
                .map(Layer::name)
                .toList();
    }

    private static ArchRule usesNoLaterModule(int index) {
        return noClasses()
                .that(in(MODULES.subList(index, index + 1)))
                .should()
                .dependOnClassesThat(in(MODULES.subList(index + 1, MODULES.size())))
                .as(MODULES.get(index).name() + " uses only earlier modules")
                .allowEmptyShould(true);
    }

    private static boolean reachesOutside(JavaAccess<?> access) {
        return OUTSIDE_MEMBER
                .matcher(access.getTargetOwner().getName() + "." + access.getName())
                .matches();
    }

    private static DescribedPredicate<JavaClass> in(List<Layer> modules) {
        return below(modules.stream().flatMap(module -> module.packages().stream()));
    }

    private static DescribedPredicate<JavaClass> below(Stream<String> packages) {
        return resideInAnyPackage(
                packages.map(name -> "io.ubswitch." + name + "..").toArray(String[]::new));
    }

    private static DescribedPredicate<JavaClass> named(String pattern) {
        return describe("match " + pattern, type -> type.getName().matches(pattern));
    }
}
