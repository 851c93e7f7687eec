/** Internal. What commands share: finding the daemon, common options, and Ctrl-C. */
@NullMarked
package io.ubswitch.cli.command;

import org.jspecify.annotations.NullMarked;
