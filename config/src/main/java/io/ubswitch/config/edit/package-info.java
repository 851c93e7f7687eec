/** Internal. Changes to a running config, as commands ask for them. Nothing here does I/O. */
@NullMarked
package io.ubswitch.config.edit;

import org.jspecify.annotations.NullMarked;
