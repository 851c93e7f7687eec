package io.ubswitch.cli.decode;

import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.deploy.fuzz.Frames;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import io.ubswitch.wire.link.Flits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;

/**
 * What {@code ubswitch decode} reads from a file; the tag chooses its mode. Nothing may be thrown,
 * and every line that it prints with {@code --json} is JSON.
 */
public final class DecodeFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        byte[] frame = Frames.samples().get(6);
        byte[] flits = Flits.fromFrame(MemorySegment.ofArray(frame)).toArray(JAVA_BYTE);
        return List.of(
                seed(
                        Decoding.Mode.FRAMES,
                        "# a comment\r\n"
                                + HexFormat.ofDelimiter(", ").withPrefix("0x").formatHex(frame)),
                seed(Decoding.Mode.FROM_FLITS, HexFormat.of().formatHex(flits)),
                seed(Decoding.Mode.TO_FLITS, HexFormat.of().formatHex(frame)));
    }

    @Override
    public boolean accepts(byte[] input) {
        Decoding.Mode[] modes = Decoding.Mode.values();
        var printed = new ByteArrayOutputStream();
        var decoding =
                new Decoding(
                        null,
                        modes[Inputs.tag(input) % modes.length],
                        new JsonReport(new Output(printed)));
        decoding.decodeAll(List.of(), new ByteArrayInputStream(rest(input)));
        printed.toString(UTF_8).lines().forEach(line -> Json.parse(line.getBytes(UTF_8)));
        return !decoding.hadErrors();
    }

    private static byte[] seed(Decoding.Mode mode, String text) {
        return tagged(mode.ordinal(), text.getBytes(UTF_8));
    }
}
