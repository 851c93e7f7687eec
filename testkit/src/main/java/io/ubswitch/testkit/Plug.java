package io.ubswitch.testkit;

import io.ubswitch.link.Link;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.lang.foreign.MemorySegment;

/** One port of one endpoint, with its two wires. The context pulls it out by closing it. */
final class Plug implements Carrier {
    final int switchPort;
    final Wire toSwitch = new Wire();
    final Wire toEndpoint = new Wire();

    private volatile boolean isPulled;

    Plug(int switchPort) {
        this.switchPort = switchPort;
    }

    boolean isPulled() {
        return isPulled;
    }

    void setCut(boolean isCut) {
        toSwitch.setCut(isCut);
        toEndpoint.setCut(isCut);
    }

    @Override
    public void watchWith(Poller poller, int token) {
        toEndpoint.wakeOnInput(poller);
    }

    @Override
    public int receive(ReceiveBatch batch, Link link) {
        return toEndpoint.deliver(batch, link);
    }

    @Override
    public int maxDatagramBytes() {
        return Wire.MAX_DATAGRAM_BYTES;
    }

    @Override
    public int receiveBufferBytes() {
        return Wire.BUFFER_BYTES;
    }

    @Override
    public long kernelDrops() {
        return toEndpoint.overflows();
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        toSwitch.send(buffer, offset, length);
    }

    @Override
    public void flush() {
        toSwitch.flush();
    }

    @Override
    public void close() {
        isPulled = true;
    }
}
