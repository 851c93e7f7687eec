/** Internal. Loads a switch with frames and measures what comes out. */
@NullMarked
package io.ubswitch.perf.forward;

import org.jspecify.annotations.NullMarked;
