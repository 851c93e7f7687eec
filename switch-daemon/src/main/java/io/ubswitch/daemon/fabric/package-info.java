/** The daemon in a managed fabric: the way in for managers, and one of its own. Internal. */
@NullMarked
package io.ubswitch.daemon.fabric;

import org.jspecify.annotations.NullMarked;
