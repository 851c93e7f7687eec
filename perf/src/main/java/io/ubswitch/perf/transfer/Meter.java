package io.ubswitch.perf.transfer;

import io.ubswitch.perf.cli.Figure;
import java.io.IOException;
import java.util.List;

/** One side's part in one round, and what it measured. */
interface Meter {
    /** The client's part. Returns once all its requests have completed. */
    void lead() throws IOException;

    /** The server's part, if it has one. Returns once all its requests have completed. */
    void follow() throws IOException;

    /** What this side has moved so far. */
    Throughput throughput();

    /** The client's figures so far, given what the server moved. */
    List<Figure> figures(Throughput server);
}
