package io.ubswitch.perf.soak.layers;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.loadstore.MappedSegment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntSupplier;

/** Load and store: a mapping of a segment that the visitor has to itself. */
final class Accesses implements Layer {
    private static final String NAME = "soak-mapped-";
    private static final int BYTES = 8 << 10;
    private static final int ACCESSES = 6;

    @Override
    public String label() {
        return "load_store";
    }

    @Override
    public IntSupplier serve(Context context, int token, int hosts) {
        for (int host = 0; host < hosts; host++) {
            context.register(Arena.ofAuto().allocate(BYTES, 64), token, Access.values())
                    .publish(NAME + host);
        }
        return () -> 0; // The Home of a mapping knows nothing of its users.
    }

    @Override
    public void visit(Visit visit) throws IOException, InterruptedException, Visit.Wrong {
        Context context = visit.context();
        RemoteSegment remote =
                context.importSegment(
                        visit.cna(), NAME + visit.host(), visit.token(), Visit.TIMEOUT);
        try (MappedSegment memory =
                isRtp(visit)
                        ? MappedSegment.mapOverChannel(context, remote)
                        : MappedSegment.map(context, remote)) {
            ByteBuffer model = ByteBuffer.wrap(visit.bytes(BYTES)).order(ByteOrder.LITTLE_ENDIAN);
            memory.put(0, MemorySegment.ofArray(model.array()));
            int stores = 1;
            for (int i = 0; i < ACCESSES; i++) {
                int word = visit.random().nextInt(BYTES / Long.BYTES) * Long.BYTES;
                long value = visit.random().nextLong();
                long old = model.getLong(word);
                switch (visit.random().nextInt(4)) {
                    case 0 -> visit.verify("a load", old, memory.getLong(word));
                    case 1 -> {
                        visit.verify(
                                "an atomic's old value", old, memory.getAndAddLong(word, value));
                        model.putLong(word, old + value);
                    }
                    case 2 -> {
                        memory.putInt(word, (int) value);
                        model.putInt(word, (int) value);
                        stores++;
                    }
                    default -> {
                        byte[] bytes = visit.bytes(visit.size(BYTES));
                        int at = visit.random().nextInt(BYTES - bytes.length + 1);
                        memory.put(at, MemorySegment.ofArray(bytes));
                        model.put(at, bytes);
                        stores++;
                    }
                }
            }
            byte[] loaded = new byte[BYTES];
            memory.get(0, MemorySegment.ofArray(loaded));
            visit.verify("the memory", stores + 1, model.array(), loaded);
        }
    }

    @Override
    public boolean isRtp(Visit visit) {
        return visit.isRtpOnly();
    }
}
