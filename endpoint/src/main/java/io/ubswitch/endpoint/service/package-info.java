/** Public API: the kinds of service that a Jetty can choose. */
@NullMarked
package io.ubswitch.endpoint.service;

import org.jspecify.annotations.NullMarked;
