package io.ubswitch.examples;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.testkit.TestFabric;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A hash table that its owner writes, and that others search with Reads alone: no code of the
 * owner's runs for a get.
 *
 * <p>A Read that meets a put can return any mixture of old and new bytes, so a version at each end
 * of a slot would prove nothing. Each slot has a checksum, and a reader tries again until it fits.
 */
public final class KeyValueStore {
    static final int SLOTS = 1024;
    static final int SLOT_BYTES = 128;

    private static final int TOKEN = 0x7AB1E;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private KeyValueStore() {}

    public static void main(String[] args) throws Exception {
        try (var fabric = TestFabric.start()) {
            Context server = fabric.endpoint();
            var owner = new Owner(server);
            var reader = new Reader(fabric.endpoint(), server.cna());

            owner.put("capital", "Lima");
            IO.println("capital: " + reader.get("capital").orElse("none"));
            IO.println("river: " + reader.get("river").orElse("none"));

            owner.put("busy", "0".repeat(100));
            Thread writer = Thread.ofPlatform().daemon().start(() -> keepPutting(owner));
            int whole = 0;
            for (int count = 0; count < 200; count++) {
                whole += reader.get("busy").orElseThrow().chars().distinct().count() == 1 ? 1 : 0;
            }
            writer.interrupt();
            writer.join();
            IO.println(whole + " of 200 values were whole while the owner kept writing");
        }
    }

    private static void keepPutting(Owner owner) {
        for (int digit = 0; !Thread.interrupted(); digit = (digit + 1) % 10) {
            owner.put("busy", Integer.toString(digit).repeat(100));
        }
    }

    /** Keys are never removed, so a search may end at the first free slot. */
    static long offsetOf(String key, int probe) {
        return (long) Math.floorMod(key.hashCode() + probe, SLOTS) * SLOT_BYTES;
    }

    /** A checksum of the rest, then the key and the value, each after a byte with its length. */
    record Slot(String key, String value) {
        static final Slot FREE = new Slot("", "");

        private static final int ROOM = SLOT_BYTES - Integer.BYTES - 2;

        /** Returns null if the bytes are torn. */
        static @Nullable Slot decode(byte[] bytes) {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            return in.getInt() == checksum(bytes) ? new Slot(text(in), text(in)) : null;
        }

        byte[] encode() {
            byte[] keyBytes = key.getBytes(UTF_8);
            byte[] valueBytes = value.getBytes(UTF_8);
            if (keyBytes.length + valueBytes.length > ROOM) {
                throw new IllegalArgumentException("a key and its value share " + ROOM + " bytes");
            }
            byte[] bytes = new byte[SLOT_BYTES];
            ByteBuffer out = ByteBuffer.wrap(bytes).position(Integer.BYTES);
            out.put((byte) keyBytes.length).put(keyBytes);
            out.put((byte) valueBytes.length).put(valueBytes);
            out.putInt(0, checksum(bytes));
            return bytes;
        }

        private static int checksum(byte[] bytes) {
            var crc = new CRC32C();
            crc.update(bytes, Integer.BYTES, SLOT_BYTES - Integer.BYTES);
            return (int) crc.getValue();
        }

        private static String text(ByteBuffer in) {
            byte[] bytes = new byte[in.get()];
            in.get(bytes);
            return new String(bytes, UTF_8);
        }
    }

    static final class Owner {
        final MemorySegment table = Arena.ofAuto().allocate((long) SLOTS * SLOT_BYTES);

        Owner(Context context) {
            for (long offset = 0; offset < table.byteSize(); offset += SLOT_BYTES) {
                store(offset, Slot.FREE);
            }
            context.register(table, TOKEN, Access.READ).publish("table");
        }

        synchronized void put(String key, String value) {
            if (key.isEmpty()) {
                throw new IllegalArgumentException("a key cannot be empty");
            }
            for (int probe = 0; probe < SLOTS; probe++) {
                long offset = offsetOf(key, probe);
                Slot slot = Slot.decode(table.asSlice(offset, SLOT_BYTES).toArray(JAVA_BYTE));
                if (slot != null && (slot.equals(Slot.FREE) || slot.key().equals(key))) {
                    store(offset, new Slot(key, value));
                    return;
                }
            }
            throw new IllegalStateException("the table is full");
        }

        private void store(long offset, Slot slot) {
            MemorySegment.copy(slot.encode(), 0, table, JAVA_BYTE, offset, SLOT_BYTES);
        }
    }

    static final class Reader {
        private final AsyncJetty jetty;
        private final RemoteSegment table;

        Reader(Context context, int ownerCna) throws IOException, InterruptedException {
            jetty = context.createAsyncJetty();
            table = context.importSegment(ownerCna, "table", TOKEN, PATIENCE);
        }

        Optional<String> get(String key) throws IOException, InterruptedException {
            for (int probe = 0; probe < SLOTS; probe++) {
                Slot slot = readWhole(offsetOf(key, probe));
                if (slot.equals(Slot.FREE)) {
                    break;
                }
                if (slot.key().equals(key)) {
                    return Optional.of(slot.value());
                }
            }
            return Optional.empty();
        }

        private Slot readWhole(long offset) throws IOException, InterruptedException {
            byte[] bytes = new byte[SLOT_BYTES];
            long startNs = System.nanoTime();
            while (System.nanoTime() - startNs < PATIENCE.toNanos()) {
                jetty.read(MemorySegment.ofArray(bytes), table, offset);
                Slot slot = Slot.decode(bytes);
                if (slot != null) {
                    return slot;
                }
            }
            throw new IOException("the slot at " + offset + " stays torn");
        }
    }
}
