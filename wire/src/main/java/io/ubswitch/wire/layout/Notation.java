package io.ubswitch.wire.layout;

/** How people write a field's value. */
public enum Notation {
    DECIMAL,
    HEX,
    /** The top bits of a 64-bit address, shown with the zeros below them. */
    ALIGNED_ADDRESS,
    IP_ADDRESS,
    /** Not a number, but bytes in wire order. */
    BYTES
}
