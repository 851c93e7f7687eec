package io.ubswitch.endpoint.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.Iterator;
import java.util.List;

/** Keeps a Jetty busy with Writes, and counts the bytes of those that have completed. */
final class Load {
    static final int WRITE_BYTES = 32 << 10;

    private static final int DEPTH = 256;

    private final Node node;
    private final WorkQueues jetty;
    private final Remote target;
    private final long id;
    private int open;
    private long doneBytes;

    /** Starts the load, beside any that the host has already. */
    Load(Fabric.Host host, Profile profile, Remote target) {
        node = host.node;
        this.target = target;
        jetty = node.engine.createJetty(node.jettySettings(new Service(ServiceMode.ROI, profile)));
        id = jetty.id();
        Runnable earlier = host.workload;
        host.workload =
                earlier == null
                        ? this::refill
                        : () -> {
                            earlier.run();
                            refill();
                        };
    }

    /** The profile of a Jetty on this host that chooses only these. */
    static Profile profile(
            Fabric.Host host, TransportMode transport, int sl, Retransmission retransmission) {
        return new Profile(
                transport,
                HeaderFormat.CNA24,
                sl,
                0,
                Routing.PER_FLOW_SHORTEST,
                Profile.Answers.BY_TAACK,
                retransmission,
                host.transport.signal(),
                1);
    }

    static Load of(Fabric.Host host, TransportMode transport, int sl, Remote target) {
        return new Load(
                host, profile(host, transport, sl, EngineSettings.USUAL_RETRANSMISSION), target);
    }

    /** Runs the fabric, and returns each load's goodput in bits per second. */
    static double[] measure(Fabric fabric, long durationNs, List<Load> loads) {
        loads.forEach(load -> load.doneBytes = 0);
        fabric.run(durationNs);
        return loads.stream().mapToDouble(load -> load.doneBytes * 8e9 / durationNs).toArray();
    }

    private void refill() {
        for (Iterator<Node.Done> all = node.done.iterator(); all.hasNext(); ) {
            Node.Done done = all.next();
            if (done.id() == id) {
                assertThat(done.syndrome()).isEqualTo(Syndrome.NONE);
                all.remove();
                open--;
                doneBytes += WRITE_BYTES;
            }
        }
        for (; open < DEPTH; open++) {
            node.engine.post(
                    jetty.newRequest(TaOpcode.WRITE, id, node.region, 0, WRITE_BYTES)
                            .to(target, 0));
        }
    }
}
