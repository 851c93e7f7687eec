/** Internal. The daemon's side of trace, drops and capture, and what feeds the flight recorder. */
@NullMarked
package io.ubswitch.daemon.inspect;

import org.jspecify.annotations.NullMarked;
