package io.ubswitch.endpoint.engine;

import io.ubswitch.management.message.Guid;

/** What an endpoint is known by to its neighbours and to a fabric manager. */
public record Nameplate(String name, Guid guid) {
    /** For an endpoint that has an address and no name. */
    public static Nameplate of(int cna) {
        return new Nameplate("0x%06x".formatted(cna), Guid.ofEndpoint(cna));
    }

    public static Nameplate of(String name) {
        return new Nameplate(name, Guid.ofEndpoint(name));
    }
}
