/**
 * Internal. Runs a lab's plan in one thread, on the production links, switches and endpoints. The
 * medium decides whether time and wires are simulated or real.
 */
@NullMarked
package io.ubswitch.lab.inprocess;

import org.jspecify.annotations.NullMarked;
