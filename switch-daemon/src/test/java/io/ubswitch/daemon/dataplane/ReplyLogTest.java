package io.ubswitch.daemon.dataplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.ubswitch.management.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ReplyLogTest {
    private final ReplyLog log = new ReplyLog();

    @Test
    void aReaderThatFellBehindGetsWhatIsLeft() throws Exception {
        for (int id = 0; id < ReplyLog.CAPACITY + 2; id++) {
            log.add(new Reply(id, 0, null));
        }

        assertThat(log.read(-5, 0).replies())
                .hasSize(ReplyLog.CAPACITY)
                .startsWith(new Reply(2, 0, null));
        assertThat(log.read(ReplyLog.CAPACITY + 1, 0).replies())
                .extracting(Reply::id)
                .containsExactly(4097L);
        assertThat(log.read(Long.MAX_VALUE, 0)).isEqualTo(new ReplyLog.Page(List.of(), 4098));
    }

    @Test
    void oneReplyWakesAllWhoWaitAndOneTooManyIsRefused() throws Exception {
        Duration patience = Duration.ofMinutes(1);
        List<FutureTask<ReplyLog.Page>> readers = new ArrayList<>();
        List<Thread> threads = new ArrayList<>();
        while (readers.size() < ReplyLog.MAX_WAITING) {
            readers.add(new FutureTask<>(() -> log.read(0, patience.toNanos())));
            threads.add(Thread.ofPlatform().daemon().start(readers.getLast()));
        }
        await().atMost(patience)
                .until(
                        () ->
                                threads.stream()
                                        .allMatch(
                                                it -> it.getState() == Thread.State.TIMED_WAITING));

        assertThatIOException()
                .isThrownBy(() -> log.read(0, 0))
                .withMessageContaining("limit of 64");
        log.add(new Reply(7, 0, null));
        for (FutureTask<ReplyLog.Page> reader : readers) {
            assertThat(reader.get().replies()).hasSize(1);
        }
    }
}
