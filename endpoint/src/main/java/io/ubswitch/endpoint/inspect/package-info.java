/** Internal. What an endpoint tells {@code ubswitch endpoint}, and the socket for it. */
@NullMarked
package io.ubswitch.endpoint.inspect;

import org.jspecify.annotations.NullMarked;
