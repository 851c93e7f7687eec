/** Internal. The flight recorder, which keeps recent events through a crash. */
@NullMarked
package io.ubswitch.daemon.recorder;

import org.jspecify.annotations.NullMarked;
