package io.ubswitch.endpoint.internal;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Lets the test kit and the commands call what is package-private in the API's package. */
public abstract class Insides {
    private static final Insides INSTANCE = load();

    public static Insides get() {
        return INSTANCE;
    }

    /** Opens a context with one port on each carrier, which it then owns. */
    public abstract Context open(ContextBuilder builder, List<Carrier> carriers) throws IOException;

    /** Runs a task under the context's lock, and has a duty cycle follow. */
    public abstract <T> T withEngine(Context context, Function<Engine, T> task);

    /** What the context's inspection socket would answer to a request for a summary. */
    public abstract byte[] summary(Context context);

    /** By name, since a class that this one could see would be part of the API. */
    private static Insides load() {
        try {
            var constructor =
                    Class.forName("io.ubswitch.endpoint.ContextInsides")
                            .asSubclass(Insides.class)
                            .getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException broken) {
            throw new LinkageError("the endpoint's jar is incomplete", broken);
        }
    }
}
