package io.ubswitch.endpoint.rpc;

/** The body of a method. Workers may run it for many calls at once. */
@FunctionalInterface
public interface RpcHandler {
    /**
     * Serves one call.
     *
     * @return the result, of up to 1 GiB, which must not change afterwards
     * @throws Exception whose class and message reach the caller, with {@link RpcStatus#REFUSED}
     */
    byte[] handle(RpcRequest request) throws Exception;
}
