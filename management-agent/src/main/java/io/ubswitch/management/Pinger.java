package io.ubswitch.management;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A switch's pings: those that it sends, and those that it answers. */
final class Pinger {
    private record Sent(Echo request, long atNs) {}

    private final SwitchNode node;
    private final Consumer<Reply> listener;
    private final EchoFormat format = new EchoFormat();
    private final Recent<Long, Sent> unanswered = new Recent<>();
    private final Map<Integer, RateLimit> limitByPort = new HashMap<>();

    Pinger(SwitchNode node, Consumer<Reply> listener) {
        this.node = node;
        this.listener = listener;
    }

    /** Returns why the request could not leave, or else the empty text. */
    String ping(Echo request, long nowNs) {
        unanswered.put(request.id(), new Sent(request, nowNs));
        return send(format.write(request), nowNs);
    }

    void onFrame(int port, MemorySegment frame, long nowNs) {
        Echo echo = format.read(frame);
        if (echo == null) {
            return;
        }
        if (echo.isReply()) {
            onReply(echo, nowNs);
        } else if (limitByPort
                .computeIfAbsent(port, _ -> new RateLimit(EchoFormat.ANSWERS_PER_SECOND))
                .allows(nowNs)) {
            send(format.replyTo(echo), nowNs);
        }
    }

    private void onReply(Echo reply, long nowNs) {
        Sent sent = unanswered.get(reply.id());
        if (sent != null
                && sent.request().destination() == reply.source()
                && sent.request().dataBytes() == reply.dataBytes()) {
            unanswered.remove(reply.id());
            listener.accept(new Reply(reply.id(), nowNs - sent.atNs(), null));
        }
    }

    private String send(MemorySegment frame, long nowNs) {
        SwitchNode.Decision decision = node.route(frame);
        if (decision.end().equals(Hop.ARRIVED)) {
            onFrame(SwitchNode.SELF, frame, nowNs);
            return "";
        }
        return decision.goesOn() && !node.send(decision.port(), frame) ? "busy" : decision.end();
    }
}
