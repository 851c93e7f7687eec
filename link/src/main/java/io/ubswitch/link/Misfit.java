package io.ubswitch.link;

/** Why a link that carries only some kinds of frame cannot carry one. */
public enum Misfit {
    NOT_IP,
    /** An IP packet that is not UB transport (§5.2.3). */
    NOT_UB,
    TOO_LARGE
}
