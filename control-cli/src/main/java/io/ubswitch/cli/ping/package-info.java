/** Internal. {@code ubswitch ping} and {@code ubswitch traceroute}. */
@NullMarked
package io.ubswitch.cli.ping;

import org.jspecify.annotations.NullMarked;
