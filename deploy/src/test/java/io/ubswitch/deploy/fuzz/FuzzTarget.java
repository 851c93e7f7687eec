package io.ubswitch.deploy.fuzz;

import java.io.IOException;
import java.util.List;

/** A parser under test. Each target's description says what it may throw and what must hold. */
public interface FuzzTarget extends AutoCloseable {
    /** Sound inputs, which {@link #accepts} every one of. */
    List<byte[]> seeds() throws Exception;

    /**
     * Returns false if the parser refused the input in a way that it may. Anything thrown is a
     * finding. The outcome depends on the input alone, so that a finding can be repeated.
     */
    boolean accepts(byte[] input) throws Exception;

    /** How many changed seeds the ordinary tests have time for. */
    default int quickCases() {
        return 40;
    }

    @Override
    default void close() throws IOException {}
}
