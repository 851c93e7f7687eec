package io.ubswitch.perf.soak.load;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Objects;

/**
 * Carries records between the supervisor and a process. Both run the same jars, and the socket lies
 * in a directory that only their user can enter.
 */
public final class Line implements Closeable {
    private static final ObjectInputFilter OWN_RECORDS =
            ObjectInputFilter.Config.createFilter(
                    "maxarray=1000000;maxdepth=20;io.ubswitch.perf.soak.load.*;org.HdrHistogram.*;java.lang.*;java.util.*;java.time.*;!*");

    private final SocketChannel channel;
    private final ObjectOutputStream out;
    private final ObjectInputStream in;

    public Line(SocketChannel channel) throws IOException {
        this.channel = channel;
        out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        out.flush();
        in = new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        in.setObjectInputFilter(OWN_RECORDS);
    }

    public synchronized void send(Serializable message) throws IOException {
        out.writeObject(message);
        out.reset();
        out.flush();
    }

    /** For one thread only. */
    public <T> T receive(Class<T> kind) throws IOException {
        try {
            return kind.cast(Objects.requireNonNull(in.readObject()));
        } catch (ClassNotFoundException e) {
            throw new IOException("the jars changed while the soak ran", e);
        } catch (RuntimeException e) {
            // Deserialization reports damage with many kinds of these.
            throw new IOException("cannot understand another process of the soak", e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
