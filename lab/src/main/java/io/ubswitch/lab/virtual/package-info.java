/** Internal. Runs a lab's plan in virtual time, on the production links, switches and endpoints. */
@NullMarked
package io.ubswitch.lab.virtual;

import org.jspecify.annotations.NullMarked;
