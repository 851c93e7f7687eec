package io.ubswitch.endpoint.channel;

/** Checks of what users ask of mappings. */
final class Bounds {
    private Bounds() {}

    static void pages(int firstPage, int count) {
        if (firstPage < 0 || count < 1 || firstPage > Pages.COUNT - count) {
            throw new IllegalArgumentException(
                    "a mapping has one or more of the pages 0 to %d, not %d from page %d"
                            .formatted(Pages.COUNT - 1, count, firstPage));
        }
    }

    static void range(long offset, long length, long size) {
        if (offset < 0 || length < 0 || offset > size - length) {
            throw new IndexOutOfBoundsException(
                    "%d bytes at offset %d do not lie within the mapping of %d bytes"
                            .formatted(length, offset, size));
        }
    }

    static void value(long offset, int length, long size) {
        range(offset, length, size);
        if ((offset & (length - 1)) != 0) {
            throw new IllegalArgumentException(
                    "a value of %d bytes must be aligned to that, and offset %d is not"
                            .formatted(length, offset));
        }
    }
}
