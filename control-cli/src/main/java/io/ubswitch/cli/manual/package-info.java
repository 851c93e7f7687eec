/** Internal. Man pages, made from the commands' own definitions. */
@NullMarked
package io.ubswitch.cli.manual;

import org.jspecify.annotations.NullMarked;
