package io.ubswitch.fabric.discovery;

import static java.util.Objects.requireNonNull;

import io.ubswitch.fabric.discovery.Node.Trouble;
import io.ubswitch.link.Link;
import io.ubswitch.management.message.ConfigMessage;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.Outcome;
import io.ubswitch.management.message.ScanPacket;
import io.ubswitch.management.message.ScanPdu;
import io.ubswitch.management.message.Vendor;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Requests on their way. Nothing below recovers a lost management message (§10.4.3.1), so each is
 * sent again until it is answered. A node that fails one gets its {@link Trouble}, and no more.
 */
public final class Calls {
    /** Half of what a switch's agent can have waiting. */
    private static final int WINDOW = 32;

    /** It doubles with each attempt. */
    private static final long FIRST_WAIT_NS = 50_000_000;

    private static final int MSN_MASK = 0xFFFF;

    private static final class Call {
        final Node node;
        final ScanPdu request;
        final Consumer<ScanPdu> onReply;
        int attempts;
        long deadlineNs;

        Call(Node node, ScanPdu request, Consumer<ScanPdu> onReply) {
            this.node = node;
            this.request = request;
            this.onReply = onReply;
        }

        /** Any host can send a reply, but only in its own name. */
        boolean isAnsweredBy(ScanPdu reply) {
            return request.command() == reply.command()
                    && (request.guid().equals(Guid.NONE) || request.guid().equals(reply.guid()));
        }
    }

    private final Consumer<ScanPacket> network;
    private final int patience;
    private final Deque<Call> waiting = new ArrayDeque<>();
    private final Map<Integer, Call> sentByMsn = new LinkedHashMap<>();

    /** Those that were silent get one attempt, so that they hold nothing up, until they answer. */
    private final Set<Guid> suspects = new HashSet<>();

    private @Nullable Runnable next;
    private int lastMsn;

    /** A request is sent {@code patience} times at most. */
    public Calls(Consumer<ScanPacket> network, int patience) {
        this.network = network;
        this.patience = patience;
    }

    /** Only a successful reply is passed on. */
    public void ask(Node node, ScanPdu request, Consumer<ScanPdu> onReply) {
        waiting.addLast(new Call(node, request, onReply));
    }

    public void tell(Node node, ConfigMessage request) {
        ask(node, ScanPdu.carrying(node.guid(), request), _ -> {});
    }

    /** Passes on the content of the reply to a vendor message. */
    public void ask(Node node, Vendor kind, ByteBuffer content, Consumer<ByteBuffer> onReply) {
        ask(
                node,
                ScanPdu.carrying(node.guid(), kind.request(content)),
                reply -> onReply.accept(Vendor.content(ConfigMessage.read(reply.body()))));
    }

    /** Runs a step once every request has ended, with those that replies led to. */
    public void then(Runnable step) {
        next = step;
    }

    /** Forgets every request, and the next step. */
    public void cancel() {
        waiting.clear();
        sentByMsn.clear();
        next = null;
    }

    void suspect(Guid node) {
        suspects.add(node);
    }

    /** Gives the full patience back to every node but these. */
    void suspectAtMost(Set<Guid> nodes) {
        suspects.retainAll(nodes);
    }

    /** Whether some reply is overdue. */
    public boolean isRetrying() {
        return sentByMsn.values().stream().anyMatch(call -> call.attempts > 1);
    }

    /** Takes a reply. Returns true if it comes too late, from a node that was given up on. */
    public boolean onReply(ScanPdu reply) {
        boolean wasSuspect = suspects.remove(reply.guid());
        Call call = sentByMsn.get(reply.msn());
        if (call == null || !call.isAnsweredBy(reply)) {
            return wasSuspect;
        }
        sentByMsn.remove(reply.msn());
        try {
            if (reply.operand() == Outcome.SUCCESS) {
                call.onReply.accept(reply);
            } else {
                call.node.setTrouble(Trouble.REFUSING);
            }
        } catch (BufferUnderflowException _) {
            call.node.setTrouble(Trouble.REFUSING);
        }
        return false;
    }

    /** Sends what is due and runs the steps that may, and returns when it is needed next. */
    public long poll(long nowNs) {
        for (Integer msn : List.copyOf(sentByMsn.keySet())) {
            Call call = requireNonNull(sentByMsn.get(msn));
            if (nowNs >= call.deadlineNs) {
                retry(msn, call, nowNs);
            }
        }
        fillWindow(nowNs);
        while (sentByMsn.isEmpty() && next != null) {
            Runnable step = next;
            next = null;
            step.run();
            fillWindow(nowNs);
        }
        return sentByMsn.values().stream()
                .mapToLong(call -> call.deadlineNs)
                .min()
                .orElse(Link.NO_DEADLINE);
    }

    private void fillWindow(long nowNs) {
        while (sentByMsn.size() < WINDOW && !waiting.isEmpty()) {
            Call call = waiting.removeFirst();
            if (call.node.answers()) {
                lastMsn = (lastMsn + 1) & MSN_MASK;
                sentByMsn.put(lastMsn, call);
                send(lastMsn, call, nowNs);
            }
        }
    }

    private void retry(int msn, Call call, long nowNs) {
        if (call.attempts < patience && !suspects.contains(call.node.guid())) {
            send(msn, call, nowNs);
        } else {
            sentByMsn.remove(msn);
            call.node.setTrouble(Trouble.SILENT);
            suspects.add(call.node.guid());
        }
    }

    private void send(int msn, Call call, long nowNs) {
        call.deadlineNs = nowNs + (FIRST_WAIT_NS << call.attempts++);
        SourceRoute route = call.node.route();
        network.accept(
                ScanPacket.request(route.forward(), route.back(), call.request.numbered(0, msn)));
    }
}
