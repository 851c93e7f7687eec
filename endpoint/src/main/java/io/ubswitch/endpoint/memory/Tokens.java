package io.ubswitch.endpoint.memory;

import io.ubswitch.status.Syndrome;

/** The primary and the secondary token value of a segment or a Jetty (section 11.4). */
public final class Tokens {
    private int primary;
    private int secondary;
    private boolean isChecked;
    private boolean isRevoked;

    /** Tokens that admit everyone. */
    public Tokens() {}

    public Tokens(int value) {
        set(value);
    }

    /** From now on this value alone is valid. */
    public void set(int value) {
        primary = value;
        secondary = value;
        isChecked = true;
        isRevoked = false;
    }

    /** The secondary value becomes the primary, and the new one the secondary. */
    public void rotate(int next) {
        if (isChecked && !isRevoked) {
            primary = secondary;
            secondary = next;
        } else {
            set(next);
        }
    }

    public void revoke() {
        isRevoked = true;
    }

    /** Why these {@link Credentials} are refused, or NONE. */
    public Syndrome check(long credentials, Syndrome mismatch) {
        if (isRevoked || !isChecked) {
            return isRevoked ? Syndrome.TOKEN_REVOKED : Syndrome.NONE;
        }
        if (!Credentials.hasToken(credentials)) {
            return Syndrome.TOKEN_VALUE_MISSING;
        }
        int offered = Credentials.token(credentials);
        return offered == primary || offered == secondary ? Syndrome.NONE : mismatch;
    }
}
