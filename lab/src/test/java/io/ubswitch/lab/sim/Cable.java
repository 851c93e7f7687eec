package io.ubswitch.lab.sim;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.link.SimulatedWire;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A wire each way between two devices, on the next free port of each. */
public final class Cable {
    /** One device's port. */
    final class End implements DatagramSink {
        final Device device;
        final int port;
        final SimulatedWire incoming;

        private End(Device device, long delayNs) {
            this.device = device;
            port = device.ends.size();
            Simulation simulation = device.simulation;
            incoming = new SimulatedWire(simulation::nowNs, delayNs, simulation.newRandom());
        }

        End far() {
            return equals(first) ? second : first;
        }

        Link newLink(DatagramSink sink, LinkListener listener) {
            Simulation simulation = device.simulation;
            return link == null
                    ? new RawLink(sink, listener, simulation.memory())
                    : new ReliableLink(
                            link, sink, listener, simulation.memory(), simulation.newRandom());
        }

        long grantedBytes() {
            return link == null ? 0 : (long) link.laneCount() * link.laneBytes();
        }

        @Override
        public void send(MemorySegment buffer, long offset, int length) {
            device.simulation.noteDatagram(buffer, offset, length);
            if (!isCut) {
                End far = far();
                far.incoming.send(buffer, offset, length);
                far.device.wakeAt(far.incoming.nextArrivalNs());
            }
        }

        @Override
        public void flush() {}
    }

    private final @Nullable LinkSettings link;
    private final End first;
    private final End second;
    private boolean isCut;

    /** Joins two devices that have not started. Without settings, the link is a raw one. */
    public Cable(Device one, Device other, long delayNs, @Nullable LinkSettings link) {
        this.link = link;
        first = new End(one, delayNs);
        one.ends.add(first);
        second = new End(other, delayNs);
        other.ends.add(second);
    }

    /** Sets the chance of each fault for every datagram, both ways. */
    public void setFaults(double loss, double duplication, double reordering) {
        first.incoming.setFaults(loss, duplication, reordering);
        second.incoming.setFaults(loss, duplication, reordering);
    }

    /** A cut cable takes no more datagrams. Those on their way still arrive. */
    public void setCut(boolean value) {
        isCut = value;
    }

    @Override
    public String toString() {
        return first.device + "-" + second.device;
    }
}
