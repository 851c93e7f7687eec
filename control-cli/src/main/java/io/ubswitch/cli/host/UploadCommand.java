package io.ubswitch.cli.host;

import io.ubswitch.cli.output.Text;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code write} and {@code copy} share. */
abstract class UploadCommand extends ClientCommand {
    @Option(
            names = "--offset",
            paramLabel = "BYTES",
            converter = Arguments.Size.class,
            description = "Where in the segment the data starts. Default: 0.")
    private long offset;

    @Mixin private SegmentName name;

    void upload(Source.Opener data, int hostCna, boolean verifies)
            throws IOException, InterruptedException {
        try (Client client = connect(hostCna)) {
            Transfer transfer = client.segment(name.get());
            long room = transfer.roomFrom(offset);
            try (Source source = data.open(room)) {
                long bytes = source.length();
                if (bytes > room) {
                    throw transfer.tooSmall(
                            "nothing was written: the data does not fit at offset "
                                    + offset
                                    + " of");
                }
                boolean isStored;
                try (Progress progress = progress("writing", bytes)) {
                    isStored = transfer.write(offset, bytes, source::read, progress);
                }
                if (verifies) {
                    verify(transfer, source);
                }
                report(client.host(), bytes, verifies, isStored);
            }
        }
    }

    private void verify(Transfer transfer, Source source) throws IOException, InterruptedException {
        MemorySegment buffer = Arena.ofAuto().allocate(Transfer.CHUNK_BYTES);
        Transfer.ChunkUser compare =
                (position, chunk) -> {
                    MemorySegment expected = buffer.asSlice(0, chunk.byteSize());
                    source.read(position, expected);
                    long difference = chunk.mismatch(expected);
                    if (difference >= 0) {
                        throw new CommandException(
                                Syndrome.VERIFICATION_FAILED,
                                "the copy differs from the file at byte %d; one of them was changed meanwhile"
                                        .formatted(position + difference));
                    }
                };
        try (Progress progress = progress("verifying", source.length())) {
            transfer.read(offset, source.length(), compare, progress);
        }
    }

    private void report(String host, long bytes, boolean isVerified, boolean isStored)
            throws IOException {
        printer.print(
                Json.object(
                        "host",
                        host,
                        "offset",
                        offset,
                        "bytes",
                        bytes,
                        "verified",
                        isVerified,
                        "stored",
                        isStored),
                () ->
                        "%s %s to %s at offset %d: %s%s\n"
                                .formatted(
                                        isVerified ? "copied" : "wrote",
                                        Text.exactSize(bytes),
                                        host,
                                        offset,
                                        isVerified ? "verified, " : "",
                                        isStored
                                                ? "stored"
                                                : "accepted, but not yet on the host's disk"));
    }
}
