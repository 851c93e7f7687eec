/** Internal. A seed's fabric, workload and faults, and the invariants that must survive them. */
@NullMarked
package io.ubswitch.lab.sim.trial;

import org.jspecify.annotations.NullMarked;
