package io.ubswitch.config;

import io.ubswitch.wire.network.IpText;
import java.nio.ByteBuffer;

/** An IP address of a network device, and the length of the prefix that it reaches there. */
public record DeviceAddress(String host, int prefixLength) {

    static DeviceAddress parse(String text) {
        int slash = text.indexOf('/');
        byte[] bytes =
                IpLiterals.parse(slash < 0 ? text : text.substring(0, slash).strip())
                        .orElseThrow(
                                () ->
                                        new InvalidValueException(
                                                text,
                                                "is not an IP address; write it as in 10.1.0.1/16"
                                                        + " or fd00::1/64"));
        var bits = ByteBuffer.wrap(bytes);
        boolean isIpv4 = bytes.length == IpLiterals.IPV4_BYTES;
        String host =
                isIpv4 ? IpText.ipv4(bits.getInt()) : IpText.ipv6(bits.getLong(), bits.getLong());
        if (slash < 0) {
            throw new InvalidValueException(
                    text,
                    "has no prefix length, so nothing would be sent to the device; write it as in "
                            + new DeviceAddress(host, isIpv4 ? 24 : 64));
        }
        int addressBits = bytes.length * Byte.SIZE;
        try {
            return new DeviceAddress(
                    host, Values.integer(text.substring(slash + 1), 1, addressBits));
        } catch (InvalidValueException _) {
            throw new InvalidValueException(
                    text, "has a wrong prefix length; use 1 to " + addressBits);
        }
    }

    boolean isIpv6() {
        return host.contains(":");
    }

    @Override
    public String toString() {
        return host + "/" + prefixLength;
    }
}
