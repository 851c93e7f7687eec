package io.ubswitch.wire.link;

import static io.ubswitch.wire.link.FlitException.Damage.BAD_BCRC;
import static io.ubswitch.wire.link.FlitException.Damage.BAD_LCH;
import static io.ubswitch.wire.link.FlitException.Damage.ERROR_FLAG;
import static io.ubswitch.wire.link.FlitException.Damage.RESERVED_PLENGTH;
import static io.ubswitch.wire.link.FlitException.Damage.TRUNCATED;
import static io.ubswitch.wire.link.FlitException.Damage.WRONG_LBH;
import static io.ubswitch.wire.link.Plength.FLIT_BYTES;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * Converts between frames and the flits of CRC mode (section 4.3.2.2). A packet is cut into blocks
 * of up to 32 flits; each has an LPH or an LBH, payload, any padding, and a BCRC. This serves tools
 * and test benches, and allocates.
 */
public final class Flits {
    private static final int BLOCK_BYTES = 32 * FLIT_BYTES;

    private final MemorySegment flits;
    private final Consumer<MemorySegment> receiver;
    private long at;

    private Flits(MemorySegment flits, Consumer<MemorySegment> receiver) {
        this.flits = flits;
        this.receiver = receiver;
    }

    /**
     * The flits of one data frame. Its CRD and ACK stay in the LPH: each LBH has them as zero, or
     * they would count again.
     *
     * @throws IllegalArgumentException if it is a control block, or disagrees with its PLENGTH
     */
    public static MemorySegment fromFrame(MemorySegment frame) {
        long length = frame.byteSize();
        if (length < Lph.LENGTH
                || Lph.cfg(frame, 0) == Cfg.CONTROL
                || Lph.frameLength(frame, 0) != length) {
            throw new IllegalArgumentException("these " + length + " bytes are not one data frame");
        }
        var flits = MemorySegment.ofArray(new byte[packetBytes((int) length)]);
        long copied = 0;
        for (long block = 0; block < flits.byteSize(); block += BLOCK_BYTES) {
            int blockBytes = (int) Math.min(BLOCK_BYTES, flits.byteSize() - block);
            int lbhBytes = block == 0 ? 0 : Lbh.LENGTH;
            if (block > 0) {
                Lbh.setVl(flits, block, Lph.vl(frame, 0));
                Lbh.setCfg(flits, block, Lph.cfg(frame, 0));
            }
            long part = Math.min(length - copied, blockBytes - lbhBytes - Bcrc.LENGTH);
            MemorySegment.copy(frame, copied, flits, block + lbhBytes, part);
            copied += part;
            Bcrc.seal(flits, block, blockBytes);
        }
        return flits;
    }

    /**
     * Gives the receiver each frame and control block in a run of flits, in the order that they
     * end: control blocks may come between a packet's blocks (section 4.3.3.1). Padding is
     * discarded, and so are the hop fields of an LBH.
     *
     * @throws FlitException at the first damage, past which no block's start can be trusted
     */
    public static void toFrames(MemorySegment flits, Consumer<MemorySegment> receiver)
            throws FlitException {
        var reader = new Flits(flits, receiver);
        while (reader.at < flits.byteSize()) {
            if (reader.isAtControlBlock()) {
                reader.readControlBlock();
            } else {
                reader.readPacket();
            }
        }
    }

    private static int packetBytes(int frameLength) {
        return Plength.flits(frameLength - Lph.LENGTH) * FLIT_BYTES;
    }

    private boolean isAtControlBlock() throws FlitException {
        require(FLIT_BYTES);
        return Lph.cfg(flits, at) == Cfg.CONTROL;
    }

    private void readControlBlock() throws FlitException {
        if (!Lch.isWellFormed(flits, at)) {
            throw new FlitException(BAD_LCH, at);
        }
        receiver.accept(takeBlock(Lch.blockLength(flits, at)));
    }

    private void readPacket() throws FlitException {
        int length = Lph.frameLength(flits, at);
        if (length < 0) {
            throw new FlitException(RESERVED_PLENGTH, at);
        }
        var frame = MemorySegment.ofArray(new byte[length]);
        long copied = 0;
        for (int left = packetBytes(length); left > 0; left -= BLOCK_BYTES) {
            while (isAtControlBlock()) {
                readControlBlock();
            }
            long start = at;
            MemorySegment block = takeBlock(Math.min(BLOCK_BYTES, left));
            long bcrcAt = block.byteSize() - Bcrc.LENGTH;
            int lbhBytes = copied == 0 ? 0 : Lbh.LENGTH;
            if (copied > 0
                    && (Lbh.vl(block, 0) != Lph.vl(frame, 0)
                            || Lbh.cfg(block, 0) != Lph.cfg(frame, 0))) {
                throw new FlitException(WRONG_LBH, start);
            }
            if (left <= BLOCK_BYTES && Bcrc.errorFlag(block, bcrcAt)) {
                throw new FlitException(ERROR_FLAG, start);
            }
            long part = Math.min(length - copied, bcrcAt - lbhBytes);
            MemorySegment.copy(block, lbhBytes, frame, copied, part);
            copied += part;
        }
        receiver.accept(frame);
    }

    private MemorySegment takeBlock(int bytes) throws FlitException {
        require(bytes);
        if (!Bcrc.isValid(flits, at, bytes)) {
            throw new FlitException(BAD_BCRC, at);
        }
        at += bytes;
        return flits.asSlice(at - bytes, bytes);
    }

    private void require(int bytes) throws FlitException {
        if (flits.byteSize() - at < bytes) {
            throw new FlitException(TRUNCATED, at);
        }
    }
}
