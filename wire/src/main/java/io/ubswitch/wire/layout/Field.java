package io.ubswitch.wire.layout;

/** A named part of a header. */
public sealed interface Field permits BitField, ByteField {
    /** The specification's name in lower case, which is also the field's key in JSON. */
    String name();

    Notation notation();
}
