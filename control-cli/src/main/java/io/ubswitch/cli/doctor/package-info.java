/** Internal. {@code ubswitch doctor}: checks of the host that change nothing. */
@NullMarked
package io.ubswitch.cli.doctor;

import org.jspecify.annotations.NullMarked;
