package io.ubswitch.daemon;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Semaphore;

/**
 * Catches SIGHUP. The JDK's only way to is {@code sun.misc.Signal}, which is reached by reflection
 * because the compiler's warning about it cannot be suppressed.
 */
final class Hangups {
    private static final int SIGHUP = 1;

    private final Semaphore arrivals = new Semaphore(0);

    private Hangups() {}

    static Hangups catchAll() {
        var hangups = new Hangups();
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object hangup = signal.getConstructor(String.class).newInstance("HUP");
            Object handler =
                    Proxy.newProxyInstance(
                            Hangups.class.getClassLoader(),
                            new Class<?>[] {handlerType},
                            (_, method, arguments) -> hangups.onCall(method, arguments));
            Method handle = signal.getMethod("handle", signal, handlerType);
            Object ignored = handlerType.getField("SIG_IGN").get(null);
            if (ignored.equals(handle.invoke(null, hangup, handler))) {
                stopIgnoring();
                handle.invoke(null, hangup, handler);
            }
        } catch (Throwable e) {
            throw new IllegalStateException("cannot catch SIGHUP", e);
        }
        return hangups;
    }

    private Object onCall(Method method, Object[] arguments) throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        arrivals.release();
        return this;
    }

    /** The JVM sets no handler for a signal that it inherits as ignored, as under nohup. */
    @SuppressWarnings("restricted")
    private static void stopIgnoring() throws Throwable {
        Linker linker = Linker.nativeLinker();
        linker.downcallHandle(
                        linker.defaultLookup().findOrThrow("signal"),
                        FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS))
                .invokeExact(SIGHUP, MemorySegment.NULL);
    }

    /** Those that came since the last call count as one. */
    void awaitNext() throws InterruptedException {
        arrivals.acquire();
        arrivals.drainPermits();
    }
}
