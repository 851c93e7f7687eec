package io.ubswitch.perf.soak.layers;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.channel.ChannelBuilder;
import io.ubswitch.endpoint.channel.MemoryChannel;
import io.ubswitch.endpoint.channel.Receipt;
import io.ubswitch.endpoint.channel.ReceiveMapping;
import io.ubswitch.endpoint.channel.TransmitMapping;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * The Memory Channel: the visitor joins, makes puts that overlap, and then maps their pages, whose
 * contents can only come from the server. Each visitor has a channel of its own, in which the
 * server is the oldest of two, and so outlasts a split.
 */
final class Puts implements Layer {
    private static final int PAGES = 4;
    private static final int BYTES = PAGES * MemoryChannel.PAGE_BYTES;
    private static final int PUTS = 32;

    /** Says that the server receives. One that has just started admits visitors before it does. */
    private static final int FLAG_PAGE = PAGES;

    private static final Duration SILENCE = Duration.ofSeconds(10);

    @Override
    public String label() {
        return "memory_channel";
    }

    @Override
    public IntSupplier serve(Context context, int token, int hosts)
            throws IOException, InterruptedException {
        List<MemoryChannel> channels = new ArrayList<>();
        for (int host = 0; host < hosts; host++) {
            if (host != SERVER) {
                MemoryChannel channel = builder(context, token, host).create();
                receive(channel);
                channels.add(channel);
            }
        }
        return () -> channels.stream().mapToInt(channel -> channel.members().size() - 1).sum();
    }

    @Override
    public void visit(Visit visit) throws IOException, InterruptedException, Visit.Wrong {
        try (MemoryChannel channel =
                builder(visit.context(), visit.token(), visit.host())
                        .join(visit.cna(), Visit.TIMEOUT)) {
            if (!channel.receive(FLAG_PAGE, 1).awaitLong(0, 1, Visit.TIMEOUT)) {
                throw new IOException("the server does not receive");
            }
            TransmitMapping out = channel.transmit(0, PAGES);
            byte[] model = new byte[BYTES];
            for (int i = 0; i < PUTS; i++) {
                byte[] bytes = visit.bytes(i == 0 ? BYTES : visit.size(BYTES / 2));
                int at = visit.random().nextInt(BYTES - bytes.length + 1);
                out.put(at, MemorySegment.ofArray(bytes));
                System.arraycopy(bytes, 0, model, at, bytes.length);
            }
            if (channel.awaitAllReceived(Visit.TIMEOUT).filter(Receipt::isComplete).isEmpty()) {
                throw new IOException("the server did not receive the puts");
            }
            ReceiveMapping in = channel.receive(0, PAGES);
            visit.verify("the server's copy", PUTS, model, in.memory().toArray(JAVA_BYTE));
        }
    }

    static void receive(MemoryChannel server) throws IOException, InterruptedException {
        server.receive(0, PAGES + 1);
        server.transmitWithLocalCopy(FLAG_PAGE, 1).putLong(0, 1);
    }

    static ChannelBuilder builder(Context context, int token, int host) {
        return MemoryChannel.builder(context, "soak-" + host)
                .token(token)
                .timeout(SILENCE)
                .totalOrder(host == 0)
                .needsMajority(true);
    }
}
