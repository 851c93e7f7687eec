/** Internal. Tables, amounts, escaped text and files, as every command writes them. */
@NullMarked
package io.ubswitch.cli.output;

import org.jspecify.annotations.NullMarked;
