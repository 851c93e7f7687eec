package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.internal.Checks;
import java.nio.ByteBuffer;

/**
 * Names a method on the wire (Appendix H.2).
 *
 * @param deviceClass 0 to 4,095
 * @param subclass 0 to 4,095
 * @param isCustom the P bit: whether it is a custom method, and not a public one of its class
 * @param method 0 to 8,388,607; public method 0 and custom methods 0 to 3 are reserved
 */
public record FunctionId(int deviceClass, int subclass, boolean isCustom, int method) {
    static final int BYTES = 6;

    // The reserved methods. LIST is both a public and a custom one.
    static final int LIST = 0;
    static final int LOOK_UP = 3;

    private static final int MAX_CLASS = 0xFFF;
    private static final int MAX_METHOD = 0x7F_FFFF;

    /** Checks the ranges. */
    public FunctionId {
        Checks.within("a device class", deviceClass, 0, MAX_CLASS);
        Checks.within("a subclass", subclass, 0, MAX_CLASS);
        Checks.within("a method's number", method, 0, MAX_METHOD);
    }

    /** A custom method of class 0 and subclass 0. */
    public static FunctionId custom(int method) {
        return new FunctionId(0, 0, true, method);
    }

    @Override
    public String toString() {
        return "%s method %d of class %d.%d"
                .formatted(isCustom ? "custom" : "public", method, deviceClass, subclass);
    }

    static FunctionId get(ByteBuffer from) {
        int low = Wire.get24(from);
        int high = Wire.get24(from);
        return new FunctionId(high >> 12, high & MAX_CLASS, low > MAX_METHOD, low & MAX_METHOD);
    }

    void put(ByteBuffer to) {
        Wire.put24(to, (isCustom ? MAX_METHOD + 1 : 0) | method);
        Wire.put24(to, deviceClass << 12 | subclass);
    }

    boolean isReserved() {
        return method <= (isCustom ? LOOK_UP : LIST);
    }
}
