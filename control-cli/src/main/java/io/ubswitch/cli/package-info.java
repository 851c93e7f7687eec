/** Internal. The ubswitch command. */
@NullMarked
package io.ubswitch.cli;

import org.jspecify.annotations.NullMarked;
