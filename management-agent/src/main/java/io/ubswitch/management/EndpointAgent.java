package io.ubswitch.management;

import io.ubswitch.link.Link;
import io.ubswitch.management.TraceMessage.Answer;
import io.ubswitch.management.TraceMessage.Query;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.IpNetworks;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Answers pings and traces for an endpoint. Other frames cost it a few comparisons, and it
 * allocates only for what is addressed to it.
 */
public final class EndpointAgent {
    private static final int MAX_WAITING = RateLimit.BURST;
    private static final int IP_AT = Lph.LENGTH + NthIp.LENGTH;

    private final Guid guid;
    private final IntSupplier cna;
    private final Supplier<IpNetworks> networks;
    private final Link link;
    private final EchoFormat echoes = new EchoFormat();
    private final RateLimit limit = new RateLimit(EchoFormat.ANSWERS_PER_SECOND);
    private final ArrayDeque<MemorySegment> waiting = new ArrayDeque<>();
    private long lastPollNs;

    /** The addresses may come later than the first frames. */
    public EndpointAgent(Guid guid, IntSupplier cna, Supplier<IpNetworks> networks, Link link) {
        this.networks = networks;
        this.guid = guid;
        this.cna = cna;
        this.link = link;
    }

    /** Returns true if the frame is a ping or a trace for this endpoint, answered or not. */
    public boolean onFrame(MemorySegment buffer, long offset, int length) {
        if (Lph.cfg(buffer, offset) == Cfg.NEIGHBOUR) {
            return onNeighbourFrame(buffer.asSlice(offset, length));
        }
        return EchoFormat.mayBeEcho(buffer, offset, length)
                && onEcho(buffer.asSlice(offset, length));
    }

    /** Has a frame wait for the link with the answers, unless too many do. */
    public void enqueue(MemorySegment frame) {
        if (waiting.size() < 2 * MAX_WAITING) {
            waiting.addLast(frame);
        }
    }

    /** Sends the answers that the link takes, and returns how many. The caller flushes the link. */
    public int poll(long nowNs) {
        lastPollNs = nowNs;
        int sent = 0;
        for (int left = waiting.size(); left > 0; left--) {
            MemorySegment frame = waiting.removeFirst();
            int length = (int) frame.byteSize();
            if (link.canSend(Lph.vl(frame, 0), length)) {
                MemorySegment.copy(frame, 0, link.sendBuffer(), link.claim(length), length);
                link.commit(length);
                sent++;
            } else if (link.isUp() && Lph.vl(frame, 0) < link.laneCount()) {
                waiting.addLast(frame);
            }
        }
        return sent;
    }

    private boolean onEcho(MemorySegment frame) {
        Echo echo = echoes.read(frame);
        if (echo == null || echo.isReply() || echo.destination() != cna.getAsInt()) {
            return false;
        }
        if (mayAnswer()) {
            waiting.addLast(echoes.replyTo(echo));
        }
        return true;
    }

    private boolean onNeighbourFrame(MemorySegment frame) {
        if (!(TraceMessage.read(frame) instanceof Query(long id, int number, MemorySegment head))) {
            return false;
        }
        if (mayAnswer()) {
            String end = isForThisEndpoint(head) ? Hop.ARRIVED : Hop.WRONG_DESTINATION;
            var answer =
                    new Answer(
                            id,
                            number - 1,
                            new Hop(number, "", cna.getAsInt(), "", "", Lph.vl(head, 0), end));
            waiting.addLast(answer.toFrame(guid.onPort(0), link.neighbour()));
        }
        return true;
    }

    private boolean isForThisEndpoint(MemorySegment head) {
        int own = cna.getAsInt();
        IpNetworks ip = networks.get();
        return switch (Lph.cfg(head, 0)) {
            case Cfg.CNA24 ->
                    head.byteSize() >= Lph.LENGTH + Nth24.LENGTH
                            && Nth24.dcna(head, Lph.LENGTH) == own;
            case Cfg.IPV4 ->
                    head.byteSize() >= IP_AT + Ipv4.LENGTH
                            && Ipv4.destination(head, IP_AT) == (ip.ipv4() | own);
            case Cfg.IPV6 ->
                    head.byteSize() >= IP_AT + Ipv6.LENGTH
                            && Ipv6.destinationHigh(head, IP_AT) == ip.ipv6High()
                            && Ipv6.destinationLow(head, IP_AT) == (ip.ipv6Low() | own);
            default -> false;
        };
    }

    private boolean mayAnswer() {
        return waiting.size() < MAX_WAITING && limit.allows(lastPollNs);
    }
}
