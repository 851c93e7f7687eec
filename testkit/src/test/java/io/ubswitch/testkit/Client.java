package io.ubswitch.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A Jetty, with its completions and some local memory. */
record Client(Jetty jetty, Jfc completions, Segment local) {
    static Client on(Context context, UnaryOperator<JettyBuilder> settings) {
        Jfc completions = context.createJfc();
        return new Client(
                settings.apply(context.jetty(completions)).create(),
                completions,
                context.register(Arena.ofAuto().allocate(4096, 64)));
    }

    List<Completion> take(int count) throws InterruptedException {
        List<Completion> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(new Completion());
            assertThat(completions.await(taken.getLast(), Server.PATIENCE)).isTrue();
        }
        return taken;
    }

    List<Syndrome> results(int count) throws InterruptedException {
        return take(count).stream().map(Completion::syndrome).toList();
    }
}
