/** Internal. The frame parser. */
@NullMarked
package io.ubswitch.wire;

import org.jspecify.annotations.NullMarked;
