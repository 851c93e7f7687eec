package io.ubswitch.cli.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.decode.FrameText;
import java.io.PrintWriter;
import java.util.List;

/** Output for people, with errors on standard error. */
final class TextReport implements Report {
    private final Output out;
    private final PrintWriter err;

    TextReport(Output out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    @Override
    public void header(DecodedHeader header) {
        write(FrameText.of(header));
    }

    @Override
    public void frame(Place place, DecodedFrame frame) {
        write(place.describe() + ": " + FrameText.of(frame));
        if (frame.error() != null) {
            error(place, frame.error());
        }
    }

    @Override
    public void flits(List<String> flits) {
        write(String.join(" ", flits) + "\n");
    }

    @Override
    public void error(Place place, String message) {
        flush(); // Keeps the two streams in order on a terminal.
        err.println(place.describe() + ": error: " + message);
        err.flush();
    }

    @Override
    public void flush() {
        out.flush();
    }

    private void write(String text) {
        out.write(text.getBytes(UTF_8));
    }
}
