package io.ubswitch.perf.jmh;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import java.lang.foreign.MemorySegment;

/** One end of a udp link, which counts the frames that it gets and frees their credit at once. */
final class LinkEnd implements LinkListener {
    final MemoryWire out = new MemoryWire();
    final Link link = out.link(this);
    long sent;
    long received;

    void send(Batch batch, long nowNs) {
        for (int index = 0; index < Batch.FRAMES; index++) {
            Timed.require(link.canSend(0, batch.length), "a batch has credit");
            link.send(batch.memory, batch.offset(index), batch.length);
        }
        sent += Batch.FRAMES;
        link.flush(nowNs);
    }

    void receive(MemoryWire in, long nowNs) {
        in.deliverTo(link);
        link.flush(nowNs);
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        received++;
        link.release(0, credit);
    }
}
