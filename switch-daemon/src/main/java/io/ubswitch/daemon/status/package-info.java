/** Internal. What a daemon tells of itself, as plain values that its clients share. */
@NullMarked
package io.ubswitch.daemon.status;

import org.jspecify.annotations.NullMarked;
