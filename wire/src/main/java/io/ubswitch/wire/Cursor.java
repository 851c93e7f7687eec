package io.ubswitch.wire;

import io.ubswitch.wire.transaction.BtahWord;
import io.ubswitch.wire.transport.RtphWords;

/** The unread part of a frame, and where the headers read so far lie. */
final class Cursor {
    private static final int KINDS = Header.values().length;

    /** Valid once the header has been taken. */
    final RtphWords rtph = new RtphWords();

    final BtahWord btah = new BtahWord();

    private final long[] offsets = new long[KINDS];
    private final int[] lengths = new int[KINDS];

    /** One bit per header, so that starting a frame clears one word. */
    private long present;

    private long position;
    private int remaining;

    void start(long offset, int length) {
        present = 0;
        position = offset;
        remaining = Math.max(length, 0);
    }

    long position() {
        return position;
    }

    int remaining() {
        return remaining;
    }

    /** Steps over a header of fixed length; false if it does not fit. */
    boolean take(Header header) {
        return take(header, header.minLength());
    }

    boolean take(Header header, int length) {
        if (remaining < length) {
            return false;
        }
        mark(header, position, length);
        return skip(length);
    }

    boolean skip(int length) {
        if (remaining < length) {
            return false;
        }
        position += length;
        remaining -= length;
        return true;
    }

    /** Sets aside bytes at the end; false if there are not so many. */
    boolean trim(int length) {
        if (remaining < length) {
            return false;
        }
        remaining -= length;
        return true;
    }

    /** Notes a header that shares its bytes with another. */
    void mark(Header header, long offset, int length) {
        present |= 1L << header.ordinal();
        offsets[header.ordinal()] = offset;
        lengths[header.ordinal()] = length;
    }

    boolean has(Header header) {
        return (present & (1L << header.ordinal())) != 0;
    }

    long offset(Header header) {
        return has(header) ? offsets[header.ordinal()] : FrameParser.ABSENT;
    }

    int length(Header header) {
        return has(header) ? lengths[header.ordinal()] : 0;
    }
}
