package io.ubswitch.wire.decode;

import io.ubswitch.wire.ParseResult;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Frames and headers as text for people. Every line ends in a newline. */
public final class FrameText {
    private static final int LINE_WIDTH = 100;
    private static final int VALUE_COLUMN = 18;
    private static final int PAYLOAD_SHOWN_BYTES = 64;
    private static final int GROUP_DIGITS = 8;

    private FrameText() {}

    /** A summary line, then a row for each header and one for the payload. */
    public static String of(DecodedFrame frame) {
        var text = new StringBuilder(HeaderLengths.byteCount(frame.length()));
        text.append(verdict("ICRC", frame.icrcOk())).append(verdict("BCRC", frame.bcrcOk()));
        text.append(frame.error() == null ? "\n" : ", malformed\n");
        for (DecodedHeader header : frame.headers()) {
            text.append(of(header));
        }
        if (frame.payloadLength() > 0) {
            text.append(row(payloadLabel(frame.result()), payloadWords(frame)));
        }
        return text.toString();
    }

    public static String of(DecodedHeader header) {
        List<String> words = new ArrayList<>();
        for (DecodedField field : header.fields()) {
            String meaning = field.meaning() == null ? "" : " (" + field.meaning() + ")";
            words.add(field.name() + "=" + field.text() + meaning);
        }
        return row(header.header().kind(), words);
    }

    private static String verdict(String checksum, @Nullable Boolean ok) {
        return ok == null ? "" : ", " + checksum + (ok ? " good" : " WRONG");
    }

    private static String payloadLabel(ParseResult result) {
        return switch (result) {
            case OK -> "payload";
            case ENCRYPTED -> "encrypted";
            default -> "rest";
        };
    }

    private static List<String> payloadWords(DecodedFrame frame) {
        List<String> words = new ArrayList<>();
        words.add(HeaderLengths.byteCount(frame.payloadLength()) + ":");
        int digits = 2 * Math.min(frame.payloadLength(), PAYLOAD_SHOWN_BYTES);
        for (int at = 0; at < digits; at += GROUP_DIGITS) {
            words.add(frame.payload().substring(at, Math.min(at + GROUP_DIGITS, digits)));
        }
        if (frame.payloadLength() > PAYLOAD_SHOWN_BYTES) {
            words.add("...");
        }
        return words;
    }

    /** The label, then the words, wrapped between one another. */
    private static String row(String label, List<String> words) {
        var text = new StringBuilder("  ").append(label);
        text.repeat(' ', VALUE_COLUMN - 1 - text.length());
        int column = VALUE_COLUMN - 1;
        for (String word : words) {
            if (column >= VALUE_COLUMN && column + 1 + word.length() > LINE_WIDTH) {
                column = VALUE_COLUMN - 1;
                text.append('\n').repeat(' ', column);
            }
            text.append(' ').append(word);
            column += 1 + word.length();
        }
        return text.append('\n').toString();
    }
}
