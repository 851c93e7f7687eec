/** A run as one HTML page. Internal. */
@NullMarked
package io.ubswitch.lab.report;

import org.jspecify.annotations.NullMarked;
