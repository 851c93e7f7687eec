/**
 * A UnifiedBus endpoint: start at {@link io.ubswitch.endpoint.Context}. This package and {@link
 * io.ubswitch.status} are the public API; the packages below this one are not.
 *
 * <p>Any thread may use any object, except that a {@link io.ubswitch.endpoint.Completion} belongs
 * to one thread at a time.
 */
@NullMarked
package io.ubswitch.endpoint;

import org.jspecify.annotations.NullMarked;
