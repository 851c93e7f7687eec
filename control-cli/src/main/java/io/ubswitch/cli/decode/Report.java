package io.ubswitch.cli.decode;

import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import java.io.Flushable;
import java.util.List;

/** Writes results to an {@link Output} in one format. */
interface Report extends Flushable {
    void header(DecodedHeader header);

    /** Also reports the frame's error, if it has one. */
    void frame(Place place, DecodedFrame frame);

    /** Takes each flit in hex. */
    void flits(List<String> flits);

    void error(Place place, String message);

    @Override
    void flush();
}
