package io.ubswitch.management;

import org.jspecify.annotations.Nullable;

/**
 * An answer to a ping or a trace that this switch began.
 *
 * @param hop null for a ping
 */
public record Reply(long id, long roundTripNs, @Nullable Hop hop) {}
