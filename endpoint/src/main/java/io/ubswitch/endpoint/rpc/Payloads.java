package io.ubswitch.endpoint.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The data of failures and of the reserved methods, which the specification leaves open. */
final class Payloads {
    static final int MAX_NAME_BYTES = 255;

    private static final byte VERSION = 1;
    private static final int MAX_MESSAGE_CHARS = 4096;

    private Payloads() {}

    static byte[] ofFailure(String message, boolean mayHaveRun) {
        byte[] text =
                message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)).getBytes(UTF_8);
        return Wire.allocate(2 + text.length)
                .put(VERSION)
                .put((byte) (mayHaveRun ? 1 : 0))
                .put(text)
                .array();
    }

    static RpcException toFailure(RpcStatus status, byte[] data) {
        return data.length < 2 || data[0] != VERSION
                ? new RpcException(status, "the server gave no reason", true)
                : new RpcException(
                        status, new String(data, 2, data.length - 2, UTF_8), data[1] != 0);
    }

    static byte[] ofMethods(List<RpcMethod> methods) {
        ByteBuffer to = Wire.allocate(1 + methods.size() * (FunctionId.BYTES + 1 + MAX_NAME_BYTES));
        to.put(VERSION);
        for (RpcMethod method : methods) {
            byte[] name = method.name().getBytes(UTF_8);
            method.id().put(to);
            to.put((byte) name.length).put(name);
        }
        return Wire.take(to.flip(), to.remaining());
    }

    static List<RpcMethod> toMethods(byte[] data) throws RpcException {
        if (data.length == 0 || data[0] != VERSION) {
            throw new RpcException(
                    RpcStatus.WRONG_VERSION, "the list of methods is not of version 1", true);
        }
        ByteBuffer from = Wire.view(ByteBuffer.wrap(data)).position(1);
        List<RpcMethod> methods = new ArrayList<>();
        try {
            while (from.hasRemaining()) {
                FunctionId id = FunctionId.get(from);
                byte[] name = Wire.take(from, Byte.toUnsignedInt(from.get()));
                methods.add(new RpcMethod(id, new String(name, UTF_8)));
            }
        } catch (BufferUnderflowException | IllegalArgumentException _) {
            throw new RpcException(RpcStatus.BAD_HEADER, "the list of methods is malformed", true);
        }
        return List.copyOf(methods);
    }
}
