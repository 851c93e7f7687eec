package io.ubswitch.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The keys of a port that make its {@link Medium.Device}. One instance reads all of a file's. */
final class DeviceKeys {
    static final List<String> KEYS = List.of("device", "addresses", "mtu");

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,14}");
    private static final int MAX_ADDRESSES = 256;
    private static final int MIN_MTU = 576;
    private static final int MIN_IPV6_MTU = 1280;

    private final Map<String, Integer> linesByName = new HashMap<>();

    Optional<Medium> read(Fields fields) {
        fields.require("device", "ub0");
        Optional<String> name = fields.value("device", text -> newName(text, fields));
        List<DeviceAddress> addresses = fields.values("addresses", DeviceAddress::parse);
        if (addresses.size() > MAX_ADDRESSES) {
            fields.fault(
                    "addresses", addresses.size() + " are too many; the limit is " + MAX_ADDRESSES);
        }
        int minMtu = addresses.stream().anyMatch(DeviceAddress::isIpv6) ? MIN_IPV6_MTU : MIN_MTU;
        OptionalInt mtu =
                fields.value("mtu", text -> Values.integer(text, minMtu, Medium.Device.MAX_MTU))
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty());
        return name.map(device -> new Medium.Device(device, addresses, mtu));
    }

    static void write(Medium.Device device, Tree tree) {
        tree.put("device", device.name());
        tree.putUnless(
                List.of(),
                "addresses",
                device.addresses().stream().map(DeviceAddress::toString).toList());
        device.mtuBytes().ifPresent(mtu -> tree.put("mtu", mtu));
    }

    private String newName(String text, Fields fields) {
        if (!NAME.matcher(text).matches()) {
            throw new InvalidValueException(
                    text,
                    "cannot name a device; use up to 15 letters, digits, '_', '-' and '.', as in"
                            + " ub0");
        }
        Integer earlier = linesByName.putIfAbsent(text, fields.lineOf("device"));
        if (earlier != null) {
            throw new InvalidValueException(
                    text, "is taken " + fields.place(earlier) + "; give each port its own device");
        }
        return text;
    }
}
