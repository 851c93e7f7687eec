package io.ubswitch.deploy;

import static io.ubswitch.deploy.ArchitectureRules.ENDPOINT_NEEDS_ONLY_THE_JDK;
import static io.ubswitch.deploy.ArchitectureRules.EVERY_CLASS_IN_A_MODULE;
import static io.ubswitch.deploy.ArchitectureRules.MODULE_ORDER;
import static io.ubswitch.deploy.ArchitectureRules.NO_CIRCLES;
import static io.ubswitch.deploy.ArchitectureRules.PROTOCOL_DOES_NO_IO;
import static java.lang.constant.ConstantDescs.MTD_void;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the product to its rules, and shows on made-up classes that each rule can fail. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("io.ubswitch");

    @TempDir Path directory;

    @Test
    void aModuleUsesOnlyEarlierOnes() {
        MODULE_ORDER.check(PRODUCT);
    }

    @Test
    void everyClassBelongsToAModuleAndEveryModuleIsSeen() {
        EVERY_CLASS_IN_A_MODULE.check(PRODUCT);
        assertThat(ArchitectureRules.emptyModules(PRODUCT)).isEmpty();
    }

    @Test
    void packagesFormNoCircle() throws IOException {
        NO_CIRCLES.check(PRODUCT);

        classThatCalls("daemon.control", "io.ubswitch.daemon.Sample.run");
        Files.move(directory.resolve("Sample.class"), directory.resolve("First.class"));
        assertThat(allows(NO_CIRCLES, "daemon", "io.ubswitch.daemon.control.Sample.run")).isFalse();
    }

    @Test
    void theEndpointNeedsOnlyTheJdk() {
        ENDPOINT_NEEDS_ONLY_THE_JDK.check(PRODUCT);
    }

    @Test
    void protocolCodeDoesNoIo() {
        PROTOCOL_DOES_NO_IO.check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "status, link, false",
        "management, forwarding, false",
        "ports, aeron, false",
        "cli.demo, perf, false",
        "forwarding, management, true",
        "perf, wire, true"
    })
    void theOrderRefusesALaterModule(String user, String used, boolean isAllowed)
            throws IOException {
        assertThat(allows(MODULE_ORDER, user, "io.ubswitch." + used + ".Other.call"))
                .isEqualTo(isAllowed);
    }

    @Test
    void aStrayPackageAndAnEmptyModuleAreNoticed() throws IOException {
        assertThat(allows(EVERY_CLASS_IN_A_MODULE, "util", "java.lang.Math.abs")).isFalse();
        assertThat(ArchitectureRules.emptyModules(classThatCalls("link", "java.lang.Math.abs")))
                .contains("wire", "management-agent", "ports-aeron", "perf")
                .doesNotContain("link");
    }

    @ParameterizedTest
    @CsvSource({
        "endpoint, org.agrona.BitUtil.align, false",
        "ports, org.slf4j.LoggerFactory.getLogger, false",
        "link, com.lmax.disruptor.util.Util.log2, false",
        "endpoint, io.ubswitch.forwarding.Other.call, false",
        "endpoint, io.ubswitch.aeron.Other.call, false",
        "link, javax.crypto.Cipher.getInstance, true"
    })
    void theEndpointIsRefusedALibrary(String user, String method, boolean isAllowed)
            throws IOException {
        assertThat(allows(ENDPOINT_NEEDS_ONLY_THE_JDK, user, method)).isEqualTo(isAllowed);
    }

    @ParameterizedTest
    @CsvSource({
        "status, java.net.InetAddress.getByName, false",
        "wire, java.nio.file.Files.readString, false",
        "wire.decode, java.io.File.createTempFile, false",
        "link, java.lang.System.nanoTime, false",
        "management, java.time.Instant.now, false",
        "forwarding, org.slf4j.LoggerFactory.getLogger, false",
        "endpoint.transport, java.lang.Thread.sleep, false",
        "endpoint.transaction, java.util.concurrent.Executors.newCachedThreadPool, false",
        "endpoint.jetty, java.util.concurrent.locks.LockSupport.park, false",
        "endpoint.memory, java.nio.channels.FileChannel.open, false",
        "endpoint.engine, io.ubswitch.ports.Other.call, false",
        "endpoint.support, java.time.Clock.systemUTC, false",
        "link, javax.crypto.Cipher.getInstance, true",
        "link, java.lang.System.arraycopy, true"
    })
    void protocolCodeIsRefusedTheOutsideWorld(String user, String method, boolean isAllowed)
            throws IOException {
        assertThat(allows(PROTOCOL_DOES_NO_IO, user, method)).isEqualTo(isAllowed);
    }

    private boolean allows(ArchRule rule, String subpackage, String method) throws IOException {
        return !rule.evaluate(classThatCalls(subpackage, method)).hasViolation();
    }

    /** The class is only read, so the method need not exist. */
    private JavaClasses classThatCalls(String subpackage, String method) throws IOException {
        int dot = method.lastIndexOf('.');
        ClassDesc owner = ClassDesc.of(method.substring(0, dot));
        String name = method.substring(dot + 1);
        ClassFile.of()
                .buildTo(
                        directory.resolve("Sample.class"),
                        ClassDesc.of("io.ubswitch." + subpackage, "Sample"),
                        type ->
                                type.withMethodBody(
                                        "run",
                                        MTD_void,
                                        ClassFile.ACC_STATIC,
                                        code ->
                                                code.invokestatic(owner, name, MTD_void)
                                                        .return_()));
        return new ClassFileImporter().importPath(directory);
    }
}
