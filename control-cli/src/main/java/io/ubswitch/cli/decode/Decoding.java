package io.ubswitch.cli.decode;

import io.ubswitch.config.FileErrors;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.decode.FrameDecoder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of the command: takes each line of each input to the report, whatever its faults. */
final class Decoding {
    private static final String STANDARD_INPUT = "-";

    private final @Nullable Header header;
    private final Report report;
    private final FrameDecoder frames = new FrameDecoder();
    private boolean hadErrors;

    /** Reads each line as one {@code header} or, given null, as a whole frame. */
    Decoding(@Nullable Header header, Report report) {
        this.header = header;
        this.report = report;
    }

    void decodeAll(List<String> inputs, InputStream standardInput) {
        int position = 0;
        for (String input : inputs.isEmpty() ? List.of(STANDARD_INPUT) : inputs) {
            position++;
            if (input.equals(STANDARD_INPUT)) {
                decodeStream(null, standardInput);
            } else if (!new File(input).isFile() && HexText.looksLikeHex(input)) {
                decodeLine(Place.argument(position), input);
            } else {
                decodeFile(input);
            }
        }
        report.flush();
    }

    boolean hadErrors() {
        return hadErrors;
    }

    private void decodeFile(String name) {
        try (InputStream in = Files.newInputStream(Path.of(name))) {
            decodeStream(name, in);
        } catch (IOException unreadable) {
            fail(
                    Place.wholeFile(name),
                    "neither hex nor a file to read: " + FileErrors.reason(unreadable));
        } catch (InvalidPathException invalid) {
            fail(Place.wholeFile(name), "neither hex nor a file name: " + invalid.getReason());
        }
    }

    private void decodeStream(@Nullable String file, InputStream in) {
        try {
            var lines = new LineReader(in, report);
            while (lines.advance()) {
                Place place = Place.line(file, lines.number());
                if (lines.isTooLong()) {
                    fail(place, LineReader.TOO_LONG);
                } else {
                    decodeLine(place, lines.text());
                }
            }
        } catch (IOException unreadable) {
            fail(Place.wholeFile(file), "cannot be read: " + FileErrors.reason(unreadable));
        }
    }

    private void decodeLine(Place place, String text) {
        MemorySegment bytes;
        try {
            bytes = MemorySegment.ofArray(HexText.parse(text));
        } catch (HexText.NotHexException notHex) {
            fail(place, notHex.reason());
            return;
        }
        if (bytes.byteSize() == 0) {
            return;
        }
        if (header == null) {
            DecodedFrame frame = frames.decode(bytes);
            hadErrors |= frame.error() != null;
            report.frame(place, frame);
            return;
        }
        Optional<String> fault = DecodedHeader.lengthFault(header, bytes);
        if (fault.isPresent()) {
            fail(place, fault.get());
        } else {
            report.header(DecodedHeader.of(header, bytes));
        }
    }

    private void fail(Place place, String message) {
        hadErrors = true;
        report.error(place, message);
    }
}
