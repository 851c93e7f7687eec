package io.ubswitch.endpoint.memory;

import io.ubswitch.status.Syndrome;

/**
 * Who may do what with a segment: its entry of the MAPT (section 9.4).
 *
 * @param rights those of {@link Region}
 * @param isExclusive whether requests need the E bit
 */
public record Protection(int rights, Tokens tokens, boolean isExclusive) {
    Syndrome check(int right, long credentials) {
        Syndrome fault = tokens.check(credentials, Syndrome.TOKEN_VALUE_MISMATCH);
        if (fault != Syndrome.NONE) {
            return fault;
        }
        if (isExclusive && !Credentials.isExclusive(credentials)) {
            return Syndrome.SEGMENT_EXCLUSIVE;
        }
        if ((rights & right) != 0) {
            return Syndrome.NONE;
        }
        return switch (right) {
            case Region.WRITE -> Syndrome.WRITE_NOT_PERMITTED;
            case Region.READ -> Syndrome.READ_NOT_PERMITTED;
            default -> Syndrome.ATOMIC_NOT_PERMITTED;
        };
    }
}
