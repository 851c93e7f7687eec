package io.ubswitch.lab.up;

import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.daemon.json.Json;
import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.lab.plan.LinkEvent;
import java.util.List;
import java.util.stream.Stream;

/**
 * A request to a lab's supervisor. Only what its socket answers with an error may be thrown, and
 * what is accepted survives a round trip.
 */
public final class LabRequestFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        new LabRequest.Status(),
                        new LabRequest.ChangeLinks("s0", "s1", LinkEvent.Kind.SLOW, 1_000_000))
                .map(request -> Json.toBytes(request.toJson()))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        LabRequest request;
        try {
            request = LabRequest.fromJson(Json.parse(input));
        } catch (Json.MalformedException | InvalidValueException _) {
            return false;
        }
        checkEqual(
                request,
                LabRequest.fromJson(Json.parse(Json.toBytes(request.toJson()))),
                "the request survives a round trip");
        return true;
    }
}
