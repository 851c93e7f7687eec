package io.ubswitch.endpoint.jetty;

/**
 * An imported segment or Jetty.
 *
 * @param incarnation the life of the peer that it belongs to
 * @param id the TokenID or the Jetty id
 * @param address the UB address of a segment's first byte
 */
public record Remote(int cna, long incarnation, int id, long address, long length, int token) {}
