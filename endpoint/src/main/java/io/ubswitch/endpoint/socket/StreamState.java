package io.ubswitch.endpoint.socket;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection, as a state machine. It takes from a writer only what the peer has room
 * for, so nothing that it has taken ever waits for a reader.
 */
final class StreamState {
    private static final int MAX_UNSENT_BYTES = 256 << 10;
    private static final int MAX_IN_FLIGHT = 6;
    private static final int NONE = 0;

    private final long id;
    private final int port;
    private final int window;
    private final ByteQueue input = new ByteQueue();
    private final ByteQueue output = new ByteQueue();

    /** The types of the first and the last message, while they are still to be sent. */
    private int opening;

    private int ending = NONE;
    private boolean isEstablished;
    private boolean isInputEnded;
    private boolean isOutputEnded;
    private boolean isClosed;
    private boolean isClosedByPeer;
    private boolean isQuiet;
    private boolean owesProbe;
    private long credit;
    private int owedCredit;
    private int sentOffset;
    private int receivedOffset;
    private int inFlight;
    private long undeliveredBytes;

    private StreamState(long id, int port, int window, int opening) {
        this.id = id;
        this.port = port;
        this.window = window;
        this.opening = opening;
    }

    static StreamState connecting(long id, int port, int window) {
        return new StreamState(id, port, window, Message.CONNECT);
    }

    static StreamState accepting(Message connect, int window) {
        var state = new StreamState(connect.connection(), connect.port(), window, Message.ACCEPT);
        state.isEstablished = true;
        state.credit = Integer.toUnsignedLong(connect.value());
        return state;
    }

    long id() {
        return id;
    }

    int port() {
        return port;
    }

    boolean isEstablished() {
        return isEstablished;
    }

    boolean isInputEnded() {
        return isInputEnded;
    }

    boolean isOutputEnded() {
        return isOutputEnded;
    }

    boolean isClosed() {
        return isClosed;
    }

    boolean isClosedByPeer() {
        return isClosedByPeer;
    }

    /** Whether nothing more needs to cross the fabric. */
    boolean isFinished() {
        return isClosedByPeer || (isClosed && ending == NONE && inFlight == 0);
    }

    long undeliveredBytes() {
        return undeliveredBytes;
    }

    int unsentBytes() {
        return output.size();
    }

    int readable() {
        return input.size();
    }

    int writable() {
        return (int) Math.min(credit, MAX_UNSENT_BYTES - output.size());
    }

    int read(ByteBuffer into) {
        int bytes = input.moveTo(into);
        owedCredit += bytes;
        return bytes;
    }

    void write(ByteBuffer from) {
        int bytes = Math.min(writable(), from.remaining());
        output.add(from, bytes);
        credit -= bytes;
        undeliveredBytes += bytes;
    }

    void endOutput() {
        if (!isOutputEnded) {
            isOutputEnded = true;
            ending = Message.END;
        }
    }

    void close() {
        isClosed = true;
        isOutputEnded = true;
        ending = Message.CLOSE;
        input.clear();
    }

    /** A connection that is silent from one tick to the next asks whether its peer still has it. */
    void tick() {
        owesProbe = isQuiet && isEstablished && inFlight == 0;
        isQuiet = true;
    }

    /** Takes any message but a reset, and returns false if it breaks the protocol. */
    boolean onMessage(Message message) {
        isQuiet = false;
        if (isEstablished == (message.type() == Message.ACCEPT)) {
            return false;
        }
        return switch (message.type()) {
            case Message.ACCEPT, Message.CREDIT -> {
                isEstablished = true;
                credit += Integer.toUnsignedLong(message.value());
                yield true;
            }
            case Message.DATA -> onData(message);
            case Message.END, Message.CLOSE -> onEnd(message);
            default -> message.type() == Message.PROBE;
        };
    }

    /** The message to send now, if any. Its data is good until the next write. */
    @Nullable Message nextMessage() {
        Message message = inFlight == MAX_IN_FLIGHT || isClosedByPeer ? null : choose();
        if (message != null) {
            inFlight++;
        }
        return message;
    }

    void onDelivered(int dataBytes) {
        inFlight--;
        undeliveredBytes -= dataBytes;
    }

    private @Nullable Message choose() {
        Message message = null;
        if (opening != NONE) {
            message = new Message(opening, port, window, id);
            opening = NONE;
        } else if (owedCredit >= window / 4 && !isInputEnded && !isClosed) {
            message = new Message(Message.CREDIT, port, owedCredit, id);
            owedCredit = 0;
        } else if (output.size() > 0) {
            ByteBuffer data = output.take(Message.MAX_DATA_BYTES);
            message = new Message(Message.DATA, port, sentOffset, id, data);
            sentOffset += data.remaining();
        } else if (ending != NONE) {
            message = new Message(ending, port, sentOffset, id);
            ending = NONE;
        } else if (owesProbe) {
            message = new Message(Message.PROBE, port, 0, id);
            owesProbe = false;
        }
        return message;
    }

    /** The offset shows a Send that failed while later ones got through. */
    private boolean onData(Message message) {
        int bytes = message.data().remaining();
        if (isInputEnded
                || message.value() != receivedOffset
                || bytes > window - input.size() - owedCredit) {
            return false;
        }
        receivedOffset += bytes;
        if (!isClosed) {
            input.add(message.data(), bytes);
        }
        return true;
    }

    private boolean onEnd(Message message) {
        if (message.value() != receivedOffset) {
            return false;
        }
        isInputEnded = true;
        isClosedByPeer = message.type() == Message.CLOSE;
        return true;
    }
}
