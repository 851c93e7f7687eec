/** Internal. {@code ubswitch lab}: whole fabrics in one command. */
@NullMarked
package io.ubswitch.cli.lab;

import org.jspecify.annotations.NullMarked;
