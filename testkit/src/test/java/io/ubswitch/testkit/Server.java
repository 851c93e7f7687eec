package io.ubswitch.testkit;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import java.lang.foreign.Arena;
import java.time.Duration;

/** An endpoint with a published segment. */
record Server(Context context, Segment segment) {
    static final int TOKEN = 0x5EC2E7;
    static final Duration PATIENCE = Duration.ofSeconds(60);

    static Server on(Context context) {
        var memory = Arena.ofAuto().allocate(256 * 1024, 64);
        return new Server(
                context, context.register(memory, TOKEN, Access.values()).publish("data"));
    }

    RemoteSegment from(Context client) throws Exception {
        return client.importSegment(context.cna(), "data", TOKEN, PATIENCE);
    }
}
