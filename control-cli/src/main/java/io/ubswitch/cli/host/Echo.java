package io.ubswitch.cli.host;

import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Jetty;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.status.Syndrome;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Returns each message to the Jetty that sent it, which must have the host's token. */
final class Echo {
    static final String NAME = "echo";
    static final int MAX_BYTES = 64 << 10;

    /** A buffer stays in use until its echo is taken, so no one peer may hold them all. */
    static final int MAX_ECHOES_FOR_A_PEER = 256;

    private static final int BUFFERS = 4 * MAX_ECHOES_FOR_A_PEER;

    private final int token;
    private final HostLog log;
    private final Segment buffers;
    private final Jfc completions;
    private final Jetty jetty;
    private final Map<Integer, Integer> echoesByPeer = new HashMap<>();
    private final Completion completion = new Completion();

    Echo(Context context, int token, HostLog log) {
        this.token = token;
        this.log = log;
        buffers = context.register(new LazyMemory().allocate((long) BUFFERS * MAX_BYTES));
        completions = context.createJfc();
        jetty =
                context.jetty(completions)
                        .token(token)
                        .sendDepth(BUFFERS)
                        .receiveDepth(BUFFERS)
                        .create();
        for (long buffer = 0; buffer < BUFFERS; buffer++) {
            offer(buffer);
        }
        jetty.publish(NAME);
    }

    /** Handles one message, or the end of one echo, if either comes in time. */
    void serveOne(Duration wait) throws InterruptedException {
        if (!completions.await(completion, wait)) {
            return;
        }
        if (completion.opcode() == Opcode.SEND) {
            onEchoed(completion);
        } else {
            onReceived(completion);
        }
    }

    /** A receive that failed is among the context's events, and so in the log already. */
    private void onReceived(Completion message) {
        long buffer = message.id();
        int peer = message.peerCna();
        if (!message.isSuccess() || message.opcode() != Opcode.RECEIVE) {
            offer(buffer);
            return;
        }
        log.message(peer, buffers.memory().asSlice(buffer * MAX_BYTES, message.length()));
        if (echoesByPeer.getOrDefault(peer, 0) == MAX_ECHOES_FOR_A_PEER) {
            log.echoLost(peer, Syndrome.ECHO_BACKLOG);
            offer(buffer);
        } else {
            echoesByPeer.merge(peer, 1, Integer::sum);
            jetty.postSend(
                    buffer, buffers, buffer * MAX_BYTES, message.length(), message.sender(token));
        }
    }

    private void onEchoed(Completion echo) {
        echoesByPeer.computeIfPresent(echo.peerCna(), (_, count) -> count == 1 ? null : count - 1);
        if (!echo.isSuccess()) {
            log.echoLost(echo.peerCna(), echo.syndrome());
        }
        offer(echo.id());
    }

    private void offer(long buffer) {
        jetty.postReceive(buffer, buffers, buffer * MAX_BYTES, MAX_BYTES);
    }
}
