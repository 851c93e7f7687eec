package io.ubswitch.endpoint.internal;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the test kit and the commands call what is package-private in the API's package. */
public abstract class Insides {
    private static volatile @Nullable Insides installed;

    /** {@link Context} calls this as it is loaded. */
    public static void install(Insides insides) {
        installed = insides;
    }

    /** Valid once a {@link ContextBuilder} has been made. */
    public static Insides get() {
        return requireNonNull(installed);
    }

    /** Opens a context with one port on each carrier, which it then owns. */
    public abstract Context open(ContextBuilder builder, List<Carrier> carriers) throws IOException;

    /** Runs a task under the context's lock, and has a duty cycle follow. */
    public abstract <T> T withEngine(Context context, Function<Engine, T> task);

    /** What the context's inspection socket would answer to a request for a summary. */
    public abstract byte[] summary(Context context);
}
