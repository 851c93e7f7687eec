/** Internal. The {@code ubswitch decode} command. */
@NullMarked
package io.ubswitch.cli.decode;

import org.jspecify.annotations.NullMarked;
