package io.ubswitch.forwarding;

import io.ubswitch.forwarding.policy.PortPolicy;
import io.ubswitch.forwarding.queue.MarkSettings;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.ClosedLink;
import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * What a switch needs to know of one port.
 *
 * @param sink where the port's datagrams go
 * @param linkFactory makes the port's link, which sends to the given sink and reports to the
 *     listener
 * @param grantedBytes the storage behind all the credits that this link grants
 * @param isDrained whether both ends of the link should avoid it
 */
public record PortSettings(
        String name,
        DatagramSink sink,
        BiFunction<DatagramSink, LinkListener, Link> linkFactory,
        long grantedBytes,
        PortPolicy policy,
        QueueSettings queues,
        boolean isDrained) {

    private static final DatagramSink NOWHERE =
            new DatagramSink() {
                @Override
                public void send(MemorySegment buffer, long offset, int length) {}

                @Override
                public void flush() {}
            };

    /** What a removed port leaves at its number. */
    public static final PortSettings VACANT =
            closed(
                    "",
                    PortPolicy.OPEN,
                    new QueueSettings(
                            0,
                            List.of(),
                            Map.of(),
                            new MarkSettings(0, 0, false),
                            QueueSettings.UNPACED),
                    false);

    /** A port that is not drained. */
    public PortSettings(
            String name,
            DatagramSink sink,
            BiFunction<DatagramSink, LinkListener, Link> linkFactory,
            long grantedBytes,
            PortPolicy policy,
            QueueSettings queues) {
        this(name, sink, linkFactory, grantedBytes, policy, queues, false);
    }

    /** A port with no link, which is therefore down. */
    public static PortSettings closed(
            String name, PortPolicy policy, QueueSettings queues, boolean isDrained) {
        return new PortSettings(
                name, NOWHERE, (_, _) -> new ClosedLink(), 0, policy, queues, isDrained);
    }

    boolean hasCredits() {
        return grantedBytes > 0;
    }
}
