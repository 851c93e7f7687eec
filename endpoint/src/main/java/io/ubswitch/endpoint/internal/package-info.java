/** Internal. What the test kit needs of a context, beyond the public API. */
@NullMarked
package io.ubswitch.endpoint.internal;

import org.jspecify.annotations.NullMarked;
