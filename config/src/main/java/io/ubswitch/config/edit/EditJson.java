package io.ubswitch.config.edit;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An edit as a JSON object on the control socket. What is empty or false is left out. */
public final class EditJson {
    private static final String OP = "op";
    private static final String TARGET = "target";
    private static final String PORTS = "ports";
    private static final String SET = "set";
    private static final String UNSET = "unset";
    private static final String MAY_EXIST = "may_exist";
    private static final String IF_EXISTS = "if_exists";
    private static final String WITH_ROUTES = "with_routes";

    /** The members that have not been read yet. */
    private final Map<String, Object> unread;

    private EditJson(Map<String, Object> members) {
        unread = new HashMap<>(members);
    }

    public static Map<String, Object> write(Edit edit) {
        return switch (edit) {
            case Edit.AddPort(var name, var values, var mayExist) ->
                    object("port add", TARGET, name, SET, values, MAY_EXIST, mayExist);
            case Edit.SetPort(var name, var values, var unset, var ifExists) ->
                    object(
                            "port set",
                            TARGET,
                            name,
                            SET,
                            values,
                            UNSET,
                            unset,
                            IF_EXISTS,
                            ifExists);
            case Edit.DeletePort(var name, var withRoutes, var ifExists) ->
                    object("port del", TARGET, name, WITH_ROUTES, withRoutes, IF_EXISTS, ifExists);
            case Edit.AddPartition(var npi, var ports, var mayExist) ->
                    object("partition add", TARGET, npi, PORTS, ports, MAY_EXIST, mayExist);
            case Edit.DeletePartition(var npi, var ports, var ifExists) ->
                    object("partition del", TARGET, npi, PORTS, ports, IF_EXISTS, ifExists);
            case Edit.AddRoute(var to, var via, var values, var mayExist) ->
                    object("route add", TARGET, to, PORTS, via, SET, values, MAY_EXIST, mayExist);
            case Edit.DeleteRoute(var to, var via, var ifExists) ->
                    object("route del", TARGET, to, PORTS, via, IF_EXISTS, ifExists);
            case Edit.SetSwitch(var values, var unset) ->
                    object("switch set", SET, values, UNSET, unset);
        };
    }

    private static Map<String, Object> object(String op, Object... keysAndValues) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put(OP, op);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            Object value = keysAndValues[i + 1];
            if (!value.equals(false) && !value.equals(List.of()) && !value.equals(Map.of())) {
                json.put((String) keysAndValues[i], value);
            }
        }
        return json;
    }

    /**
     * Reads an object of maps, lists, strings, numbers and booleans.
     *
     * @throws InvalidValueException if a member is missing, unknown or of the wrong type
     */
    public static Edit read(Map<String, Object> json) {
        var reader = new EditJson(json);
        Edit edit = reader.edit();
        if (!reader.unread.isEmpty()) {
            throw new InvalidValueException(
                    reader.unread.keySet().iterator().next(), "is not a member of this edit");
        }
        return edit;
    }

    private Edit edit() {
        String op = text(OP);
        return switch (op) {
            case "port add" -> new Edit.AddPort(text(TARGET), values(), flag(MAY_EXIST));
            case "port set" ->
                    new Edit.SetPort(text(TARGET), values(), texts(UNSET), flag(IF_EXISTS));
            case "port del" ->
                    new Edit.DeletePort(text(TARGET), flag(WITH_ROUTES), flag(IF_EXISTS));
            case "partition add" ->
                    new Edit.AddPartition(text(TARGET), texts(PORTS), flag(MAY_EXIST));
            case "partition del" ->
                    new Edit.DeletePartition(text(TARGET), somePorts(), flag(IF_EXISTS));
            case "route add" ->
                    new Edit.AddRoute(text(TARGET), texts(PORTS), values(), flag(MAY_EXIST));
            case "route del" -> new Edit.DeleteRoute(text(TARGET), somePorts(), flag(IF_EXISTS));
            case "switch set" -> new Edit.SetSwitch(values(), texts(UNSET));
            default -> throw new InvalidValueException(op, "is not a kind of edit");
        };
    }

    /** A list that a script failed to fill must not be taken to mean every port. */
    private List<String> somePorts() {
        if (List.of().equals(unread.get(PORTS))) {
            throw new InvalidValueException(
                    PORTS, "names no port; name one, or leave it out to mean all");
        }
        return texts(PORTS);
    }

    private String text(String key) {
        Object value = unread.remove(key);
        if (value == null) {
            throw new InvalidValueException(key, "is missing from an edit");
        }
        return asText(key, value);
    }

    private boolean flag(String key) {
        if (take(key, false) instanceof Boolean flag) {
            return flag;
        }
        throw wrongType(key, "true or false");
    }

    private List<String> texts(String key) {
        if (take(key, List.of()) instanceof List<?> items) {
            return items.stream().map(item -> asText(key, item)).toList();
        }
        throw wrongType(key, "a list");
    }

    private Map<String, String> values() {
        if (!(take(SET, Map.of()) instanceof Map<?, ?> members)) {
            throw wrongType(SET, "an object");
        }
        Map<String, String> values = new LinkedHashMap<>();
        members.forEach((key, value) -> values.put(key.toString(), asText(key.toString(), value)));
        return values;
    }

    private Object take(String key, Object usual) {
        Object value = unread.remove(key);
        return value == null ? usual : value;
    }

    private static String asText(String key, Object value) {
        if (value instanceof Map || value instanceof List) {
            throw wrongType(key, "text");
        }
        return value.toString();
    }

    private static InvalidValueException wrongType(String key, String wanted) {
        return new InvalidValueException(Values.quote(key) + " must hold " + wanted);
    }
}
