/** Internal. What the public packages share, and what the test kit needs of a context. */
@NullMarked
package io.ubswitch.endpoint.internal;

import org.jspecify.annotations.NullMarked;
