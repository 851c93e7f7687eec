package io.ubswitch.config;

import java.util.ArrayList;
import java.util.List;

/** The UDP addresses that a file's ports listen on, whatever their types. */
final class ListenAddresses {
    private record Claim(HostPort address, boolean isAeron, int line) {}

    private final List<Claim> claims = new ArrayList<>();

    /** Throws if an earlier port has it. Aeron ports may share one, on different streams. */
    void claim(String text, HostPort address, boolean isAeron, Fields fields) {
        for (Claim taken : claims) {
            boolean isShared = isAeron && taken.isAeron() && taken.address().equals(address);
            if (!isShared && taken.address().overlaps(address)) {
                throw new InvalidValueException(
                        text,
                        "is taken by %s %s; give each port its own address"
                                .formatted(taken.address(), fields.place(taken.line())));
            }
        }
        claims.add(new Claim(address, isAeron, fields.lineOf("listen")));
    }
}
