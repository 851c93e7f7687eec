/**
 * A UnifiedBus endpoint: start at {@link io.ubswitch.endpoint.Context}. The public API is this
 * package, its {@code service}, {@code congestion}, {@code rpc}, {@code socket}, {@code loadstore}
 * and {@code channel}, and {@link io.ubswitch.status}. The other packages below it are internal.
 *
 * <p>Any thread may use any object of this package, except that a {@link
 * io.ubswitch.endpoint.Completion}, a {@link io.ubswitch.endpoint.WorkRequest} and a builder belong
 * to one thread at a time.
 */
@NullMarked
package io.ubswitch.endpoint;

import org.jspecify.annotations.NullMarked;
