/** Internal. Every change of the running config: worked out, made durable, and applied. */
@NullMarked
package io.ubswitch.daemon.commit;

import org.jspecify.annotations.NullMarked;
