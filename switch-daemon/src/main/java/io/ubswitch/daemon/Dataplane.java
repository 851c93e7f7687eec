package io.ubswitch.daemon;

import io.ubswitch.config.Destination;
import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.Route;
import io.ubswitch.management.SwitchAgent;
import java.util.List;
import java.util.Map;

/** The ports and forwarding threads of a running switch, as control code sees them. */
public interface Dataplane extends AutoCloseable {
    /** Work for the management agent's thread. It must not block. */
    interface AgentTask<T> {
        T run(SwitchAgent agent, long nowNs);
    }

    /**
     * Replaces the entries of each given destination; an empty list removes it. The whole change
     * takes effect in one step and is in force on return. It cannot fail for validated routes. One
     * thread calls this at a time.
     */
    void updateRoutes(Map<Destination, List<Route>> changes);

    /** Replaces the faults of the port at this place in the config. They are in force on return. */
    void injectFaults(int port, FaultConfig faults);

    /** The state and counters of each port, in the order of the config. Any thread may ask. */
    List<PortStatus> ports();

    /** Runs a task, and returns its result. Any thread may call this. */
    <T> T withAgent(AgentTask<T> task);

    /** Where the replies to the agent's pings and traces go. */
    ReplyLog replies();

    /** The heap that the forwarding threads have allocated so far. */
    long forwardingAllocatedBytes();

    boolean isForwarding();

    /** Stops the forwarding threads and closes the ports. */
    @Override
    void close();
}
