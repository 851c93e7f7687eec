package io.ubswitch.wire.layout;

/** How people write a field's value. */
public enum Notation {
    DECIMAL,
    HEX,
    IP_ADDRESS
}
