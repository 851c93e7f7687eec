/** Internal. The switch daemon: puts its parts together, starts them and stops them. */
@NullMarked
package io.ubswitch.daemon;

import org.jspecify.annotations.NullMarked;
