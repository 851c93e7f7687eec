package io.ubswitch.cli.decode;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.config.FileErrors;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.decode.FrameDecoder;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.FlitException;
import io.ubswitch.wire.link.Flits;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of the command: takes each line of each input to the report, whatever its faults. */
final class Decoding {
    private static final String STANDARD_INPUT = "-";

    /** What a line holds when it is not one header, and what is made of it. */
    enum Mode {
        FRAMES,
        FROM_FLITS,
        TO_FLITS
    }

    private final @Nullable Header header;
    private final Mode mode;
    private final Report report;
    private final FrameDecoder frames = new FrameDecoder();
    private boolean hadErrors;

    /** Reads each line as one {@code header} or, given null, as the mode says. */
    Decoding(@Nullable Header header, Mode mode, Report report) {
        this.mode = mode;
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
            switch (mode) {
                case FRAMES -> decodeFrame(place, bytes);
                case FROM_FLITS -> decodeFlits(place, bytes);
                case TO_FLITS -> cutIntoFlits(place, bytes);
            }
            return;
        }
        Optional<String> fault = DecodedHeader.lengthFault(header, bytes);
        if (fault.isPresent()) {
            fail(place, fault.get());
        } else {
            report.header(DecodedHeader.of(header, bytes));
        }
    }

    private void decodeFrame(Place place, MemorySegment bytes) {
        DecodedFrame frame = frames.decode(bytes);
        hadErrors |= frame.error() != null;
        report.frame(place, frame);
    }

    private void decodeFlits(Place place, MemorySegment flits) {
        try {
            Flits.toFrames(flits, frame -> decodeFrame(place, frame));
        } catch (FlitException damaged) {
            fail(place, String.valueOf(damaged.getMessage()));
        }
    }

    /** The link carries any payload, so only its own header must be right. */
    private void cutIntoFlits(Place place, MemorySegment bytes) {
        boolean hasLph = bytes.byteSize() >= Lph.LENGTH;
        boolean isData = hasLph && Lph.cfg(bytes, 0) != Cfg.CONTROL;
        boolean isWhole = isData && Lph.frameLength(bytes, 0) == bytes.byteSize();
        String error = isWhole ? null : frames.decode(bytes).error();
        if (error != null) {
            fail(place, error);
            return;
        }
        // A control block is made of flits already.
        MemorySegment flits = isData ? Flits.fromFrame(bytes) : bytes;
        report.flits(
                flits.elements(MemoryLayout.sequenceLayout(Plength.FLIT_BYTES, JAVA_BYTE))
                        .map(flit -> HexFormat.of().formatHex(flit.toArray(JAVA_BYTE)))
                        .toList());
    }

    private void fail(Place place, String message) {
        hadErrors = true;
        report.error(place, message);
    }
}
