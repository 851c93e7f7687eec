/** {@code ubswitch host}, and the commands that talk to one. */
@NullMarked
package io.ubswitch.cli.host;

import org.jspecify.annotations.NullMarked;
