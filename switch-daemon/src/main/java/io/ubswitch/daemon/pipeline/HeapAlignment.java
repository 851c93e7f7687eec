package io.ubswitch.daemon.pipeline;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import org.slf4j.LoggerFactory;

/**
 * The collector puts objects wherever it likes, so only the JVM can keep two threads' objects off
 * one cache line. The launcher asks it to when the config file shows several threads.
 */
final class HeapAlignment {
    private static final int LINE_BYTES = 64;

    private HeapAlignment() {}

    static void warnUnlessByCacheLine() {
        var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        if (Integer.parseInt(jvm.getVMOption("ObjectAlignmentInBytes").getValue()) < LINE_BYTES) {
            LoggerFactory.getLogger(HeapAlignment.class)
                    .warn(
                            "forwarding threads may share cache lines, which slows them; add"
                                    + " @{}/bin/lib/threads.args to UBSWITCH_JAVA_OPTS",
                            System.getProperty("ubswitch.home", "."));
        }
    }
}
