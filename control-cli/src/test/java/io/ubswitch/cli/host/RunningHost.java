package io.ubswitch.cli.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ubswitch.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** {@code ubswitch host} on a thread of this JVM. */
final class RunningHost implements AutoCloseable {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final FutureTask<Integer> status;
    private final Thread thread;

    RunningHost(String... args) {
        status =
                new FutureTask<>(
                        () ->
                                Main.commandLine()
                                        .setOut(new PrintWriter(out))
                                        .setErr(new PrintWriter(err))
                                        .execute(args));
        thread = Thread.ofPlatform().daemon().start(status);
        eventually(() -> !out().isEmpty() || status.isDone());
        assertThat(status.isDone()).as(log()).isFalse();
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
    }

    String out() {
        return out.toString();
    }

    String log() {
        return err.toString();
    }

    @Override
    public void close() {
        thread.interrupt();
        eventually(status::isDone);
        assertThat(status.resultNow()).as(log()).isZero();
    }
}
