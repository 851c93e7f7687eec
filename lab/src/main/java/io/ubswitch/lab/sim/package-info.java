/** Internal. Runs the production links, switches and endpoints on virtual time, in one thread. */
@NullMarked
package io.ubswitch.lab.sim;

import org.jspecify.annotations.NullMarked;
