package io.ubswitch.endpoint.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;

/**
 * A method that a server offers.
 *
 * @param id what calls name it by
 * @param name 1 to 255 bytes of UTF-8
 */
public record RpcMethod(FunctionId id, String name) {
    /** Checks the name. */
    public RpcMethod {
        requireNonNull(id, "id");
        Checks.within(
                "the length of a method's name",
                name.getBytes(UTF_8).length,
                1,
                Payloads.MAX_NAME_BYTES);
    }
}
