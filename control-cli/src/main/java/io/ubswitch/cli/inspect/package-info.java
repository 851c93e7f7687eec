/** Internal. The commands that look inside a switch: trace, drops, events and capture. */
@NullMarked
package io.ubswitch.cli.inspect;

import org.jspecify.annotations.NullMarked;
