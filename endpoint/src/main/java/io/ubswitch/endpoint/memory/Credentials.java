package io.ubswitch.endpoint.memory;

/** What a request shows to the permission check, packed in a {@code long}. */
public final class Credentials {
    private static final long HAS_TOKEN = 1L << 32;
    private static final long E_BIT = 1L << 33;

    private Credentials() {}

    public static long of(boolean hasToken, int token, boolean isExclusive) {
        return Integer.toUnsignedLong(token)
                | (hasToken ? HAS_TOKEN : 0)
                | (isExclusive ? E_BIT : 0);
    }

    /** The same, but for the token value of a request's second target. */
    public static long withToken(long credentials, int token) {
        return of(hasToken(credentials), token, isExclusive(credentials));
    }

    static boolean hasToken(long credentials) {
        return (credentials & HAS_TOKEN) != 0;
    }

    static int token(long credentials) {
        return (int) credentials;
    }

    static boolean isExclusive(long credentials) {
        return (credentials & E_BIT) != 0;
    }
}
