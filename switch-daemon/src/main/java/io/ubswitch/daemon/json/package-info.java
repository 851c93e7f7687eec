/** Internal. JSON as the control socket, the journal and the commands write and read it. */
@NullMarked
package io.ubswitch.daemon.json;

import org.jspecify.annotations.NullMarked;
