package io.ubswitch.lab.up;

import io.ubswitch.daemon.json.Json;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.lab.plan.Amounts;
import io.ubswitch.lab.plan.LinkEvent;
import java.util.Map;

/** What a supervisor can be asked. */
sealed interface LabRequest {
    Map<String, Object> toJson();

    static LabRequest fromJson(JsonObject json) {
        String name = json.text("request");
        return name.equals(Status.NAME)
                ? new Status()
                : new ChangeLinks(
                        json.text("one"),
                        json.text("other"),
                        Amounts.choice(name, LinkEvent.Kind.class),
                        json.number("rate"));
    }

    record Status() implements LabRequest {
        private static final String NAME = "status";

        @Override
        public Map<String, Object> toJson() {
            return Json.object("request", NAME);
        }
    }

    /** Changes every link between two nodes. Only {@code SLOW} uses the rate. */
    record ChangeLinks(String one, String other, LinkEvent.Kind kind, long bitsPerSecond)
            implements LabRequest {
        @Override
        public Map<String, Object> toJson() {
            return Json.object(
                    "request", Amounts.label(kind),
                    "one", one,
                    "other", other,
                    "rate", bitsPerSecond);
        }
    }
}
