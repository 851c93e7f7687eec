package io.ubswitch.endpoint.loadstore;

/**
 * What a Home gives one holder: the terms, and a registration of the memory that is the holder's
 * alone, so that ending it shuts out no other.
 */
record Admission(Terms terms, int tokenId, long address, int token) {}
