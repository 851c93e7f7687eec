/** {@code ubswitch fabric}. Internal. */
@NullMarked
package io.ubswitch.cli.fabric;

import org.jspecify.annotations.NullMarked;
