package io.ubswitch.daemon.fabric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ubswitch.daemon.dataplane.MessageQueues;
import org.junit.jupiter.api.Test;

class MessageQueuesTest {
    @Test
    void aClientPastTheLastQueueIsRefused() throws Exception {
        var queues = new MessageQueues(() -> {});
        for (int queue = 1; queue <= 255; queue++) {
            assertThat(queues.open()).isEqualTo(queue);
        }

        assertThatThrownBy(queues::open).hasMessageContaining("255 fabric commands");
    }
}
