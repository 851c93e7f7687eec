/**
 * Internal. Makes the plan of a lab from a YAML file, a generator or an ns-3-UB scenario folder.
 */
@NullMarked
package io.ubswitch.lab.read;

import org.jspecify.annotations.NullMarked;
