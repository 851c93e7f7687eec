/** Internal. The daemon's log, whose level can change while it runs. */
@NullMarked
package io.ubswitch.daemon.log;

import org.jspecify.annotations.NullMarked;
