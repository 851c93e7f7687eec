package io.ubswitch.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What a thread needs that serves many peers, and so may wait for none of them. */
class EventLoopTest extends TwoSides {
    @Test
    void wakeEndsOneWaitForEvents() throws Exception {
        Jfce events = a.context().createJfce();
        var waiter = new FutureTask<>(() -> events.await(Duration.ofDays(1)));
        Thread.ofVirtual().start(waiter);

        events.wake();

        assertThat(waiter.get(1, TimeUnit.MINUTES)).isNull();
        long startNs = System.nanoTime();
        assertThat(events.await(Duration.ofMillis(5))).isNull();
        assertThat(System.nanoTime() - startNs).isGreaterThanOrEqualTo(5_000_000);
    }

    @Test
    void aDescribedJettyTakesMessagesWithoutAnImport() throws Exception {
        b.jetty().postReceive(1, b.segment(), 0, 8);

        RemoteJetty inbox = RemoteJetty.described(b.jetty().descriptor(), Pair.TOKEN);
        a.jetty().postSend(2, a.segment(), 0, 8, inbox);

        assertThat(b.next().orThrow().length()).isEqualTo(8);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RemoteJetty.described(b.segment().descriptor(), 0));
    }
}
