package io.ubswitch.lab.sim;

import static io.ubswitch.lab.sim.Simulation.MS;
import static io.ubswitch.lab.sim.Simulation.US;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A Write's notification under ROL over CTP, in corners that few seeds reach. */
class AnnouncementTest {
    private static final int MTU = 1024;
    private static final int BYTES = 3 * MTU;
    private static final int WORD = 4 * MTU;

    private final Simulation simulation = new Simulation(1, new ReusedMemory());
    private final SimHost initiator = host(0x0201);
    private final SimHost target = host(0x0202);
    private final Cable cable = new Cable(initiator, target, 10 * US, null);
    private final MemorySegment remote = Arena.ofAuto().allocate(WORD + Long.BYTES, Long.BYTES);
    private final Completions completions = new Completions();
    private Region source;
    private Region destination;
    private Remote imported;

    @BeforeEach
    void start() {
        initiator.start();
        target.start();
        source =
                initiator
                        .engine()
                        .entity()
                        .regions()
                        .register(Arena.ofAuto().allocate(BYTES).fill((byte) 7), 0, 0);
        destination = target.engine().entity().regions().register(remote, Region.WRITE, 0);
        imported =
                new Remote(
                        target.cna(),
                        0,
                        destination.tokenId(),
                        destination.address(),
                        destination.length(),
                        0);
    }

    @Test
    void followsNoDataThatWasLost() {
        WorkQueues jetty = jetty(false);
        cable.setFaults(0.3, 0, 0);
        int notifications = 0;

        for (int round = 0; round < 50; round++) {
            remote.fill((byte) 0);
            writeAndNotify(jetty, 0);
            requireNonNull(completions.poll()).recycle();
            if (remote.get(JAVA_LONG, WORD) == 1) {
                assertThat(remote.asSlice(0, BYTES).toArray(JAVA_BYTE)).containsOnly(7);
                notifications++;
            }
        }

        assertThat(notifications).isBetween(1, 49);
    }

    @Test
    void followsNoDataThatAPageFaultDropped() {
        destination.setResident(false);
        target.setUser(
                new SimHost.User() {
                    @Override
                    public void afterFrame() {
                        destination.setResident(true);
                    }

                    @Override
                    public void afterCycle() {}
                });

        writeAndNotify(jetty(true), 0);

        assertThat(remote.get(JAVA_BYTE, 0)).isZero();
        assertThat(remote.get(JAVA_BYTE, MTU)).isEqualTo((byte) 7);
        assertThat(remote.get(JAVA_LONG, WORD)).isZero();
    }

    @Test
    void isNotStoppedByThePoisonOfAnotherWrite() {
        WorkQueues jetty = jetty(false);
        Work poisoned = jetty.newRequest(TaOpcode.WRITE, 0, source, 0, 100).to(imported, 0);
        poisoned.isPoisoned = true;
        initiator.engine().post(poisoned);

        writeAndNotify(jetty, 100);

        assertThat(requireNonNull(completions.poll()).syndrome).isEqualTo(Syndrome.REMOTE_ABORT);
        assertThat(requireNonNull(completions.poll()).syndrome).isEqualTo(Syndrome.NONE);
        assertThat(remote.get(JAVA_LONG, WORD)).isEqualTo(1);
    }

    private void writeAndNotify(WorkQueues jetty, long offset) {
        initiator
                .engine()
                .post(
                        jetty.newRequest(TaOpcode.WRITE_WITH_NOTIFY, 1, source, 0, BYTES)
                                .to(imported, offset)
                                .telling(imported, WORD, 1));
        initiator.wake();
        simulation.run(5000 * MS);
    }

    private WorkQueues jetty(boolean skipsTaacks) {
        var profile =
                new Profile(
                        TransportMode.CTP,
                        HeaderFormat.CNA24,
                        0,
                        0,
                        Routing.PER_FLOW,
                        Profile.Answers.BY_TPACK,
                        Retransmission.SELECTIVE,
                        Signal.NONE,
                        1);
        var service = new Service(ServiceMode.ROL, profile, skipsTaacks, 0, 0);
        return initiator
                .engine()
                .createJetty(
                        new WorkQueues.Settings(
                                2, 1, 0, completions, completions, service, 1, false));
    }

    private SimHost host(int cna) {
        return new SimHost(
                simulation,
                "h" + cna,
                new EngineSettings(cna, TransportSettings.defaults(MTU, 1000 * MS), 1000 * MS));
    }
}
