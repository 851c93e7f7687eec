package io.ubswitch.forwarding;

import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import java.util.function.Function;

/**
 * What a switch needs to know of one port.
 *
 * @param linkFactory makes the port's link, which reports to the given listener
 * @param grantedBytes the storage behind all the credits that this link grants
 */
public record PortSettings(
        String name,
        Function<LinkListener, Link> linkFactory,
        long grantedBytes,
        NpiFilter npi,
        QueueSettings queues) {}
