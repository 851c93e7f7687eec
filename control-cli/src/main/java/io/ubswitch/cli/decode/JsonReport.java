package io.ubswitch.cli.decode;

import io.ubswitch.wire.decode.DecodedField;
import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** One JSON object per line, errors included. */
final class JsonReport implements Report {
    private final JsonGenerator json;

    JsonReport(Output out) {
        JsonFactory factory = JsonFactory.builder().rootValueSeparator("").build();
        this.json = factory.createGenerator(ObjectWriteContext.empty(), out);
    }

    @Override
    public void header(DecodedHeader header) {
        writeFields(header);
        json.writeRaw('\n');
    }

    @Override
    public void frame(Place place, DecodedFrame frame) {
        json.writeStartObject();
        if (frame.error() != null) {
            writeError(place, frame.error());
        }
        json.writeNumberProperty("length", frame.length());
        for (DecodedHeader header : frame.headers()) {
            json.writeName(header.header().kind());
            writeFields(header);
        }
        json.writeNumberProperty("payload_length", frame.payloadLength());
        json.writeStringProperty("payload", frame.payload());
        if (frame.bcrcOk() != null) {
            json.writeBooleanProperty("bcrc_ok", frame.bcrcOk());
        }
        if (frame.icrcOk() == null) {
            json.writeNullProperty("icrc_ok");
        } else {
            json.writeBooleanProperty("icrc_ok", frame.icrcOk());
        }
        json.writeEndObject().writeRaw('\n');
    }

    @Override
    public void flits(List<String> flits) {
        json.writeStartObject().writeArrayPropertyStart("flits");
        flits.forEach(json::writeString);
        json.writeEndArray().writeEndObject().writeRaw('\n');
    }

    @Override
    public void error(Place place, String message) {
        json.writeStartObject();
        writeError(place, message);
        json.writeEndObject().writeRaw('\n');
    }

    @Override
    public void flush() {
        json.flush();
    }

    private void writeFields(DecodedHeader header) {
        json.writeStartObject();
        for (DecodedField field : header.fields()) {
            if (field.number().isPresent()) {
                json.writeNumberProperty(field.name(), field.number().getAsLong());
            } else {
                json.writeStringProperty(field.name(), field.text());
            }
        }
        json.writeEndObject();
    }

    private void writeError(Place place, String message) {
        json.writeStringProperty("error", message);
        if (place.file() != null) {
            json.writeStringProperty("file", place.file());
        }
        if (place.line() > 0) {
            json.writeNumberProperty("line", place.line());
        }
    }
}
