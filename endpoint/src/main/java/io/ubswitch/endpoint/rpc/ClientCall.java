package io.ubswitch.endpoint.rpc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Access;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.internal.Checks;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call at the client. Once it is submitted, its {@link Caller}'s lock guards it. */
final class ClientCall {
    // These complete under the lock, so users never get them.
    final CompletableFuture<byte[]> result = new CompletableFuture<>();
    final CompletableFuture<@Nullable Void> argumentsFree = new CompletableFuture<>();

    final long deadlineNs;
    final long copiedBytes;
    int id;
    boolean isSent;

    /** When its Request, or the latest probe for it, was sent. */
    long askedAtNs;

    private final FunctionId function;
    private final boolean wantsAck;
    private final long length;
    private final Staging staging;
    private final boolean isStaged;
    private byte[] inline = Wire.NOTHING;
    private @Nullable MemorySegment external;
    private @Nullable Segment exposed;
    private RpcStatus status = RpcStatus.SUCCESS;
    private @Nullable ByteBuffer response;

    ClientCall(
            FunctionId function,
            MemorySegment arguments,
            boolean isInline,
            boolean wantsAck,
            long timeoutNs,
            Staging staging) {
        this.function = requireNonNull(function);
        this.wantsAck = wantsAck;
        this.staging = staging;
        deadlineNs = System.nanoTime() + timeoutNs;
        length = arguments.byteSize();
        isStaged = !isInline && (!arguments.isNative() || Checks.isConfined(arguments));
        copiedBytes = isInline || isStaged ? length : 0;
        if (length > RequestHead.MAX_ARGUMENT_BYTES || copiedBytes > Wire.MAX_ARRAY_BYTES) {
            throw new IllegalArgumentException(
                    "arguments have under 4 GiB, or up to 1 GiB on the heap or in a confined arena,"
                            + " not %d bytes".formatted(length));
        }
        if (isInline) {
            inline = arguments.toArray(JAVA_BYTE);
            argumentsFree.complete(null);
        } else {
            external = isStaged ? staging.copyOf(arguments) : arguments;
        }
    }

    /** Lets the server read what is not inline, and returns the parts of the Request. */
    ByteBuffer[] expose(Context context, int token, int channel) {
        List<RequestHead.Dma> table = List.of();
        if (external != null) {
            exposed = context.register(external.asSlice(0, length), token, Access.READ);
            table = List.of(new RequestHead.Dma(length, exposed.address(), exposed.tokenId()));
        }
        var head = new RequestHead(function, id, channel, wantsAck, length, table);
        return new ByteBuffer[] {head.encode(), ByteBuffer.wrap(inline)};
    }

    /** Nobody reads the arguments after this. */
    void freeArguments() {
        if (exposed != null) {
            exposed.close();
        }
        if (external != null && isStaged) {
            staging.give(external);
        }
        exposed = null;
        external = null;
        inline = Wire.NOTHING;
        argumentsFree.complete(null);
    }

    void beginResponse(RpcStatus given, int bytes) {
        status = given;
        response = ByteBuffer.allocate(bytes);
    }

    /** Returns whether the Response is now whole. */
    boolean append(int offset, ByteBuffer piece) throws RpcException {
        if (response == null
                || offset != response.position()
                || piece.remaining() > response.remaining()) {
            throw new RpcException(
                    RpcStatus.BAD_HEADER, "a piece of the Response is out of place", true);
        }
        return !response.put(piece).hasRemaining();
    }

    /** Ends it with its whole Response. */
    void complete() {
        byte[] data = requireNonNull(response).array();
        if (status == RpcStatus.SUCCESS) {
            result.complete(data);
        } else {
            result.completeExceptionally(Payloads.toFailure(status, data));
        }
    }

    RpcException timeout() {
        return new RpcException(
                RpcStatus.TIMEOUT, "no Response to " + function + " came in time", isSent);
    }
}
