package io.ubswitch.endpoint;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.inspect.ReportJson;
import io.ubswitch.endpoint.internal.Insides;
import io.ubswitch.ports.Carrier;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** This package's side of {@link Insides}, which loads it by name. */
final class ContextInsides extends Insides {
    @Override
    public Context open(ContextBuilder builder, List<Carrier> carriers) throws IOException {
        return builder.openOn(carriers);
    }

    @Override
    public <T> T withEngine(Context context, Function<Engine, T> task) {
        Driver driver = context.driver();
        try (var _ = driver.hold()) {
            driver.requireOpen();
            driver.wake();
            return task.apply(driver.engine());
        }
    }

    @Override
    public byte[] summary(Context context) {
        return ReportJson.of(context.inspector().report(false));
    }
}
