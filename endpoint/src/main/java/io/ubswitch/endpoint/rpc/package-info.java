/**
 * URPC, the remote procedure calls of section 8.5 and Appendix H: start at {@link
 * io.ubswitch.endpoint.rpc.RpcServer} and {@link io.ubswitch.endpoint.rpc.RpcClient}.
 */
@NullMarked
package io.ubswitch.endpoint.rpc;

import org.jspecify.annotations.NullMarked;
