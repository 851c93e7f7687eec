package io.ubswitch.endpoint.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A server's methods, and the reserved ones that tell of them. It never changes. */
final class MethodTable {
    record Entry(RpcMethod method, ArgumentMode mode, RpcHandler handler) {}

    private final Map<FunctionId, Entry> byId = new LinkedHashMap<>();
    private final Map<String, RpcMethod> byName = new HashMap<>();

    MethodTable(List<Entry> entries) {
        for (Entry entry : entries) {
            RpcMethod method = entry.method();
            if (byId.put(method.id(), entry) != null || byName.put(method.name(), method) != null) {
                throw new IllegalArgumentException(
                        "two methods have the name \"%s\" or are %s"
                                .formatted(method.name(), method.id()));
            }
        }
    }

    Entry find(FunctionId id) throws RpcException {
        Entry entry = byId.get(id);
        if (entry == null) {
            throw new RpcException(RpcStatus.UNKNOWN_FUNCTION, "the server has no " + id, false);
        }
        return entry;
    }

    byte[] answerReserved(FunctionId id, byte[] arguments) throws RpcException {
        return Payloads.ofMethods(
                switch (id.method()) {
                    case FunctionId.LIST ->
                            byId.values().stream()
                                    .map(Entry::method)
                                    .filter(method -> isListedBy(id, method.id()))
                                    .toList();
                    case FunctionId.LOOK_UP -> List.of(named(new String(arguments, UTF_8)));
                    default ->
                            throw new RpcException(
                                    RpcStatus.REFUSED,
                                    "clients cannot deploy or remove methods",
                                    false);
                });
    }

    private RpcMethod named(String name) throws RpcException {
        RpcMethod method = byName.get(name);
        if (method == null) {
            throw new RpcException(
                    RpcStatus.UNKNOWN_FUNCTION,
                    "the server has no method named \"" + name + "\"",
                    false);
        }
        return method;
    }

    /** Class 0.0 stands for all classes. */
    private static boolean isListedBy(FunctionId list, FunctionId id) {
        boolean isOfClass =
                list.deviceClass() == id.deviceClass() && list.subclass() == id.subclass();
        return list.isCustom() == id.isCustom()
                && (isOfClass || (list.deviceClass() == 0 && list.subclass() == 0));
    }
}
