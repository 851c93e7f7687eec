package io.ubswitch.endpoint.socket;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;

/** The connections to one port that wait to be accepted. Any thread may use it. */
final class Backlog {
    private static final int MAX_WAITING = 1024;

    private final ArrayDeque<Connection> waiting = new ArrayDeque<>();
    private boolean isClosed;

    synchronized boolean offer(Connection connection) {
        if (isClosed || waiting.size() == MAX_WAITING) {
            return false;
        }
        waiting.addLast(connection);
        notifyAll();
        return true;
    }

    synchronized Connection take(long timeoutNs) throws IOException {
        long deadlineNs = System.nanoTime() + timeoutNs;
        while (waiting.isEmpty()) {
            if (isClosed) {
                throw new ClosedChannelException();
            }
            Waits.on(this, deadlineNs, "accepting");
        }
        return waiting.removeFirst();
    }

    synchronized void close() {
        isClosed = true;
        waiting.forEach(connection -> connection.abort(Message.ENDED, "the port is closed"));
        waiting.clear();
        notifyAll();
    }
}
