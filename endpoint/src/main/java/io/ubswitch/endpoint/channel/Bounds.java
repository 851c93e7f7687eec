package io.ubswitch.endpoint.channel;

import io.ubswitch.endpoint.internal.Checks;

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
        Checks.range("mapping", offset, length, size);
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
