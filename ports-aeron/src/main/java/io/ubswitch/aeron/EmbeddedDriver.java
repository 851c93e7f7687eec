package io.ubswitch.aeron;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.aeron.driver.Configuration;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.io.IOException;
import java.nio.file.Files;
import org.agrona.ErrorHandler;
import org.agrona.IoUtil;

/** A media driver that fits a container's shared memory, and has no thread of its own. */
final class EmbeddedDriver {
    /** Aeron's least sizes come to 12 MiB. */
    private static final long FIXED_BYTES = 13 << 20;

    private EmbeddedDriver() {}

    /** The caller holds the claim to the driver, so any files that are there are a dead one's. */
    static MediaDriver launch(DriverDirectory directory, ErrorHandler errors) throws IOException {
        IoUtil.delete(directory.aeronDirectory(), true);
        // Aeron checks for room only for its streams; a mapped write to a full disk is fatal.
        long freeBytes = Files.getFileStore(directory.path()).getUsableSpace();
        if (freeBytes < FIXED_BYTES) {
            throw new IOException(
                    "%s has %d MiB free, and an Aeron driver needs %d; make room, or name another directory"
                            .formatted(directory.path(), freeBytes >> 20, FIXED_BYTES >> 20));
        }
        var context =
                new MediaDriver.Context()
                        .aeronDirectoryName(directory.aeronDirectory().getPath())
                        .threadingMode(ThreadingMode.INVOKER)
                        .errorHandler(errors)
                        .counterValuesBufferLength(Configuration.COUNTERS_VALUES_BUFFER_LENGTH_MIN)
                        .termBufferSparseFile(false)
                        .lowStorageWarningThreshold(0)
                        // The memory of a peer that has gone is soon wanted by its successor.
                        .timerIntervalNs(MILLISECONDS.toNanos(100))
                        .publicationLingerTimeoutNs(MILLISECONDS.toNanos(200))
                        .imageLivenessTimeoutNs(MILLISECONDS.toNanos(2000));
        return MediaDriver.launch(context);
    }
}
