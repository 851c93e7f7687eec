package io.ubswitch.endpoint.channel;

import static io.ubswitch.deploy.fuzz.Inputs.bytesOf;
import static io.ubswitch.deploy.fuzz.Inputs.hex;
import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/**
 * The Memory Channel's reports and batches. A report may be refused with the two exceptions that
 * its node catches, and otherwise survives a round trip. A batch that is accepted can be walked.
 */
public final class ChannelFuzz implements FuzzTarget {
    private static final int REPORT = 0;
    private static final int BATCH = 1;

    @Override
    public List<byte[]> seeds() {
        BitSet pages = BitSet.valueOf(new long[] {5});
        var report =
                new Report(
                        1,
                        2,
                        List.of(new Member(3, 0x101, 0, "ubj1:AAAA")),
                        List.of(),
                        new Holdings(pages, pages, pages));
        return List.of(
                tagged(REPORT, encode(report)),
                tagged(
                        BATCH,
                        hex(
                                "0000000000000003 0000000000000001 00002000 0001 0003"
                                        + " 6162630000000000")));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        byte[] message = rest(input);
        if (Inputs.tag(input) % 2 == REPORT) {
            return checkStable(message, ChannelFuzz::rewrite);
        }
        var slot = MemorySegment.ofArray(new byte[(int) Slots.at(0) + message.length]);
        slot.asSlice(Slots.at(0)).copyFrom(MemorySegment.ofArray(message));
        if (!Batch.isWellFormed(slot, 0, message.length)) {
            return false;
        }
        var all = new BitSet();
        all.set(0, Pages.COUNT);
        checkEqual(
                message.length > Batch.HEADER_BYTES,
                Batch.touches(slot, 0, message.length, all),
                "a write lies in the channel's pages");
        return true;
    }

    private static byte[] rewrite(byte[] message) {
        Report report;
        try {
            report = Report.decode(ByteBuffer.wrap(message));
        } catch (BufferUnderflowException | IllegalArgumentException _) {
            return null;
        }
        return encode(report);
    }

    private static byte[] encode(Report report) {
        ByteBuffer bytes = ByteBuffer.allocate(1 << 17);
        report.encode(bytes);
        return bytesOf(bytes.flip());
    }
}
