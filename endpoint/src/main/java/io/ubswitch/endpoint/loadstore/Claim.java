package io.ubswitch.endpoint.loadstore;

/** A local wish about one range, which a {@link Holder} meets when it can. */
final class Claim {
    enum Kind {
        /** To have this ownership, and keep it until the claim is dropped. */
        ACCESS,
        /** To have this ownership, if only for a moment. */
        PREFETCH,
        /** To have nothing dirty, and no more than this ownership. */
        CESSION
    }

    final Kind kind;
    final int range;
    final Ownership ownership;
    boolean isMet;

    Claim(Kind kind, int range, Ownership ownership) {
        this.kind = kind;
        this.range = range;
        this.ownership = ownership;
    }
}
