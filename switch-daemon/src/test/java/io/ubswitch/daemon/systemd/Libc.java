package io.ubswitch.daemon.systemd;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Calls into the C library with four integers or pointers. */
@SuppressWarnings("restricted")
final class Libc {
    private static final MethodHandle CALL =
            Linker.nativeLinker()
                    .downcallHandle(
                            FunctionDescriptor.of(
                                    JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private Libc() {}

    static int call(String function, long a, long b, long c, long d) {
        try {
            var code = Linker.nativeLinker().defaultLookup().findOrThrow(function);
            return (int) CALL.invokeExact(code, a, b, c, d);
        } catch (Throwable impossible) {
            throw new LinkageError(function, impossible);
        }
    }
}
