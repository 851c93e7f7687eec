/** Internal. The switch daemon: its start-up and shut-down, and the commits that change it. */
@NullMarked
package io.ubswitch.daemon;

import org.jspecify.annotations.NullMarked;
