/** Internal. The ubswitch command, and its subcommands that configure a switch. */
@NullMarked
package io.ubswitch.cli;

import org.jspecify.annotations.NullMarked;
