package io.ubswitch.endpoint.rpc;

import static io.ubswitch.deploy.fuzz.Inputs.bytesOf;
import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * URPC's requests, replies and probes, and the reserved methods' data. Only an {@link RpcException}
 * may be thrown. What is accepted survives a round trip, and a reply's parts add up to its data.
 */
public final class RpcFuzz implements FuzzTarget {
    private static final int REQUEST = 0;
    private static final int REPLY = 1;
    private static final int PROBE = 2;
    private static final int METHODS = 3;

    @Override
    public List<byte[]> seeds() {
        FunctionId function = FunctionId.custom(9);
        var table = List.of(new RequestHead.Dma(64, 0x1000, 5));
        var several = new ReplyHead(Wire.RESPONSE, RpcStatus.SUCCESS, 3, 9, 2, 8, List.of(2, 5));
        return List.of(
                tagged(
                        REQUEST,
                        withData(new RequestHead(function, 1, 2, true, 68, table).encode(), 4)),
                tagged(REPLY, withData(ReplyHead.ack(1, 2).encode(), 0)),
                tagged(REPLY, withData(several.encode(), 8)),
                tagged(PROBE, withData(new Probe(2, List.of(7, 8)).encode(), 0)),
                tagged(METHODS, Payloads.ofMethods(List.of(new RpcMethod(function, "echo")))));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        return checkStable(
                rest(input),
                message -> {
                    try {
                        return rewrite(Inputs.tag(input) % (METHODS + 1), message);
                    } catch (RpcException _) {
                        return null;
                    }
                });
    }

    private static byte[] rewrite(int kind, byte[] message) throws RpcException {
        ByteBuffer from = Wire.view(ByteBuffer.wrap(message));
        return switch (kind) {
            case REQUEST ->
                    RequestHead.canBeAnswered(from)
                            ? withData(RequestHead.get(from).encode(), from.remaining())
                            : null;
            case REPLY ->
                    from.remaining() >= ReplyHead.ACK_BYTES && Wire.type(from) != Wire.REQUEST
                            ? rewriteReply(from)
                            : null;
            case PROBE ->
                    Probe.get(from) instanceof Probe probe ? withData(probe.encode(), 0) : null;
            default -> {
                Payloads.toFailure(RpcStatus.BAD_HEADER, message);
                yield Payloads.ofMethods(Payloads.toMethods(message));
            }
        };
    }

    private static byte[] rewriteReply(ByteBuffer from) throws RpcException {
        ReplyHead head = ReplyHead.get(from);
        checkEqual(
                head.dataBytes(),
                IntStream.range(0, head.range()).map(head::bytesAt).sum(),
                "a reply's parts add up");
        return withData(head.encode(), from.remaining());
    }

    private static byte[] withData(ByteBuffer head, int dataBytes) {
        return Arrays.copyOf(bytesOf(head), head.remaining() + dataBytes);
    }
}
