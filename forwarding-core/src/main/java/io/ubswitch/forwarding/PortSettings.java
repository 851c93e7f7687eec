package io.ubswitch.forwarding;

import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import java.util.function.BiFunction;

/**
 * What a switch needs to know of one port.
 *
 * @param sink where the port's datagrams go
 * @param linkFactory makes the port's link, which sends to the given sink and reports to the
 *     listener
 * @param grantedBytes the storage behind all the credits that this link grants
 */
public record PortSettings(
        String name,
        DatagramSink sink,
        BiFunction<DatagramSink, LinkListener, Link> linkFactory,
        long grantedBytes,
        PortPolicy policy,
        QueueSettings queues) {

    boolean hasCredits() {
        return grantedBytes > 0;
    }
}
