/** Internal. What a lab is made of and what happens in it, for any runner to carry out. */
@NullMarked
package io.ubswitch.lab.plan;

import org.jspecify.annotations.NullMarked;
