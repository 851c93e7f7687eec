package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.service.EventKind;
import io.ubswitch.endpoint.service.GroupPolicy;
import io.ubswitch.endpoint.support.Events;
import io.ubswitch.endpoint.support.IdTable;
import io.ubswitch.endpoint.transport.Datagrams;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An Entity's Jetties and Jetty groups, by id. */
public final class JettyTable {
    public static final int ANY_ID = -1;

    private final IdTable<WorkQueues> jetties;
    private final IdTable<ReceiveGroup> groups;
    private final ArrayDeque<WorkQueues> stopped = new ArrayDeque<>();
    private final WorkQueues.Listener listener = new JettyListener();
    private final Events events;
    private @Nullable WorkQueues manager;

    /** Ids begin at a place that {@code skipped} chooses, so that two lives differ. */
    public JettyTable(int lastId, int skipped, Events events) {
        this.events = events;
        jetties = new IdTable<>("Jetties", Datagrams.WELL_KNOWN_JETTIES, lastId, skipped);
        groups = new IdTable<>("Jetty groups", Datagrams.WELL_KNOWN_JETTIES, lastId, skipped);
    }

    public WorkQueues create(int wellKnownId, WorkQueues.Settings settings) {
        if (settings.takesManagement() && manager != null) {
            throw new IllegalStateException(
                    "Jetty " + manager.id() + " takes Management messages already");
        }
        if (wellKnownId != ANY_ID && get(wellKnownId) != null) {
            throw new IllegalStateException(
                    "the well-known id %d is taken; close the Jetty that has it"
                            .formatted(wellKnownId));
        }
        WorkQueues jetty =
                wellKnownId == ANY_ID
                        ? jetties.add(id -> new WorkQueues(id, settings))
                        : jetties.add(wellKnownId, id -> new WorkQueues(id, settings));
        jetty.setListener(listener);
        manager = settings.takesManagement() ? jetty : manager;
        return jetty;
    }

    public void remove(WorkQueues jetty) {
        jetties.remove(jetty.id());
        manager = jetty.equals(manager) ? null : manager;
    }

    public @Nullable WorkQueues get(int id) {
        return jetties.get(id);
    }

    public List<WorkQueues> values() {
        return jetties.values();
    }

    /** The Jetty that takes Management messages. */
    public @Nullable WorkQueues manager() {
        return manager;
    }

    public ReceiveGroup createGroup(int token, GroupPolicy policy, List<WorkQueues> members) {
        return groups.add(id -> new ReceiveGroup(id, token, policy, members));
    }

    public List<ReceiveGroup> groups() {
        return groups.values();
    }

    public void removeGroup(ReceiveGroup group) {
        groups.remove(group.id());
    }

    public @Nullable ReceiveGroup group(int id) {
        return groups.get(id);
    }

    /** A Jetty that a fault has put in Error, and that has not been flushed yet. */
    public @Nullable WorkQueues pollStopped() {
        return stopped.pollFirst();
    }

    private final class JettyListener implements WorkQueues.Listener {
        @Override
        public void onEvent(WorkQueues jetty, EventKind kind, Syndrome cause, int peerCna) {
            events.raise(kind, jetty.id(), cause, peerCna);
            if (kind == EventKind.JETTY_ERROR) {
                stopped.addLast(jetty);
            }
        }

        @Override
        public void onFailedWork(Work work) {
            events.tally().countFailedWork(work.syndrome, work.peerCna, work.owner.id());
        }
    }
}
