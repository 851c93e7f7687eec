/** Internal. Headers of the transport layer (specification chapter 6). */
@NullMarked
package io.ubswitch.wire.transport;

import org.jspecify.annotations.NullMarked;
