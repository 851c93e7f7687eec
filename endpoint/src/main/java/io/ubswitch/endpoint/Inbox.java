package io.ubswitch.endpoint;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import java.util.List;

/** The receiving side that a Jetty and a JFR have in common. */
final class Inbox {
    final WorkQueues queues;

    private final Driver driver;
    private final Names names;

    Inbox(Driver driver, WorkQueues queues, Names names) {
        this.driver = driver;
        this.queues = queues;
        this.names = names;
    }

    static Inbox of(Receiver receiver) {
        return switch (receiver) {
            case Jetty jetty -> jetty.inbox;
            case Jfr jfr -> jfr.inbox;
        };
    }

    /** Checks that it can serve an object of this context. The caller holds that one's driver. */
    WorkQueues queuesFor(Driver user) {
        names.requireOpenIn(user);
        return queues;
    }

    void post(long id, Segment to, long offset, long length) {
        try (var _ = driver.hold()) {
            requireOwnQueue();
            queues.postReceive(id, to.regionFor(driver, offset, length, true), offset, length);
        }
    }

    void post(List<WorkRequest> receives) {
        try (var _ = driver.hold()) {
            requireOwnQueue();
            for (int i = 0; i < receives.size(); i++) {
                receives.get(i).checkAsReceive(driver);
            }
            if (receives.size() > queues.freeReceiveSlots()) {
                throw new IllegalStateException(
                        "the receive queue of Jetty %d has room for %d entries, not %d"
                                .formatted(
                                        queues.id(), queues.freeReceiveSlots(), receives.size()));
            }
            for (int i = 0; i < receives.size(); i++) {
                Work work = receives.get(i).toReceive(queues.receives());
                queues.receives().post(work);
            }
        }
    }

    int freeSlots() {
        try (var _ = driver.hold()) {
            return queues.freeReceiveSlots();
        }
    }

    void setLimit(int count) {
        try (var _ = driver.hold()) {
            requireOwnQueue();
            queues.receives()
                    .setLimit(
                            Checks.within("the limit", count, 0, queues.settings().receiveDepth()));
        }
    }

    void requireOwnQueue() {
        names.requireOpen();
        WorkQueues owner = queues.receives().owner();
        if (!owner.equals(queues)) {
            throw new IllegalStateException(
                    "Jetty %d shares the receives of JFR %d; use that"
                            .formatted(queues.id(), owner.id()));
        }
    }
}
