package io.ubswitch.endpoint.channel;

import io.ubswitch.status.Syndrome;

/** Why a member is out against its will. A refusal carries one of these, counted from 1. */
enum Ending {
    FULL(Syndrome.MEMORY_CHANNEL_FULL, "it has 16 members already"),
    OTHER_TERMS(
            Syndrome.MEMORY_CHANNEL_MISMATCH,
            "its members have another order, majority rule or timeout; use the same settings"),
    EXPELLED(Syndrome.MEMBER_EXPELLED, "the other members took this one for dead; join again"),
    NO_MAJORITY(
            Syndrome.MAJORITY_LOST,
            "this member can no longer reach a majority of the members; join again");

    final Syndrome syndrome;
    final String text;

    Ending(Syndrome syndrome, String text) {
        this.syndrome = syndrome;
        this.text = text;
    }

    int code() {
        return ordinal() + 1;
    }

    static Ending of(long code) {
        return code >= 1 && code <= values().length ? values()[(int) code - 1] : EXPELLED;
    }
}
