/** Public API: the kinds of service, states, policies and events of Jetties. */
@NullMarked
package io.ubswitch.endpoint.service;

import org.jspecify.annotations.NullMarked;
