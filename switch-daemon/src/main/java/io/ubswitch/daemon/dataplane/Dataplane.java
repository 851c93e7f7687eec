package io.ubswitch.daemon.dataplane;

import io.ubswitch.config.Destination;
import io.ubswitch.config.Route;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.daemon.status.Stats;
import io.ubswitch.forwarding.DrainState;
import io.ubswitch.forwarding.Tracer;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.management.SwitchAgent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/** The ports and forwarding threads of a running switch, as control code sees them. */
public interface Dataplane extends AutoCloseable {
    /** Work for the management agent's thread. It must not block. */
    interface AgentTask<T> {
        T run(SwitchAgent agent, long nowNs);
    }

    /** A change that has all that it needs. Close it whether or not it was applied. */
    interface Change extends AutoCloseable {
        /**
         * Puts the change in force, and cannot fail. It first waits, for a few seconds at most,
         * until the ports that it removes, disables or restarts have drained.
         *
         * @return a warning for each port that lost frames, or that stays down
         */
        List<String> apply();

        /** Gives up what was opened for the change, unless it was applied. */
        @Override
        void close();
    }

    /**
     * Opens the sockets, devices and keys that a change needs, and changes nothing that can be
     * seen. One change is open at a time. One that touches only routes costs what they do.
     *
     * @param wanted all the settings and ports; ports are matched by name. Its routes, and what is
     *     read only at start (name, directories, metrics, cpus), are ignored
     * @param routeChanges the new entries of each given destination, or none to remove it;
     *     afterwards no route may name a missing port
     * @throws IOException with a message for the user that names the port at fault
     */
    Change prepare(SwitchConfig wanted, Map<Destination, List<Route>> routeChanges)
            throws IOException;

    /** The state and counters of each port, in the order of the config. Any thread may ask. */
    List<PortStatus> ports();

    /** The number by which the agent and the neighbours know a port, for as long as it exists. */
    OptionalInt portNumber(String name);

    /** How far traffic has left a port, and NONE if there is no such port. Any thread may ask. */
    DrainState drainState(String name);

    /** Runs a task, and returns its result. Any thread may call this. */
    <T> T withAgent(AgentTask<T> task);

    /**
     * Runs a task that must not block, while the ports stay as they are. Any thread may call it.
     */
    <T> T withTracer(Function<Tracer, T> task);

    Observatory observatory();

    /** The switch's address: its config's, or else a fabric manager's. Any thread may ask. */
    OptionalInt cna();

    /** A fabric manager's routes that no static route hides. Any thread may ask. */
    List<Route> managedRoutes();

    /** The way into the fabric for managers. */
    MessageQueues messageQueues();

    /** Where the replies to the agent's pings and traces go. */
    ReplyLog replies();

    /** The load of each forwarding thread. Any thread may ask. */
    List<PipelineStatus> pipelines();

    /** The heap that the forwarding threads have allocated so far. */
    long forwardingAllocatedBytes();

    default Stats stats() {
        return new Stats(ports(), forwardingAllocatedBytes(), pipelines());
    }

    boolean isForwarding();

    /** Whether every forwarding thread, busy or idle, ends a cycle in time. Any thread may ask. */
    boolean answersWithin(Duration limit);

    /** Drains the ports, for a few seconds at most; then stops forwarding and closes them. */
    @Override
    void close();
}
