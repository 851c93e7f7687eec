package io.ubswitch.endpoint.engine;

import io.ubswitch.forwarding.PortCounter;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.queue.QueueSettings;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.SimulatedWire;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** Two wires between a switch and a host or another switch. {@code down} leaves the switch. */
final class Cable {
    final SimulatedWire up;
    final SimulatedWire down;

    /** The pace of the port that sends down, from the switch's next start. */
    long bitsPerSecond = QueueSettings.UNPACED;

    /** The port that sends down, once its switch runs. */
    SwitchPort port;

    /** Sees each frame that reaches a host by this cable. */
    Consumer<MemorySegment> watcher = _ -> {};

    Cable(LongSupplier clockNs, long delayNs, RandomGenerator random) {
        up = new SimulatedWire(clockNs, delayNs, random);
        down = new SimulatedWire(clockNs, delayNs, random);
    }

    /** Loses everything from now on, and tells nobody. */
    void cut() {
        up.setFaults(1, 0, 0);
        down.setFaults(1, 0, 0);
    }

    long count(PortCounter counter) {
        return port.counters().get(counter);
    }

    LinkListener tap(LinkListener listener) {
        return new LinkListener() {
            @Override
            public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
                watcher.accept(buffer.asSlice(offset, length));
                listener.onFrame(buffer, offset, length, credit);
            }

            @Override
            public void onMalformedDatagram(int length) {
                listener.onMalformedDatagram(length);
            }

            @Override
            public void onUp() {
                listener.onUp();
            }

            @Override
            public void onQuiet(boolean isQuiet) {
                listener.onQuiet(isQuiet);
            }

            @Override
            public void onDown(DownCause cause) {
                listener.onDown(cause);
            }
        };
    }
}
