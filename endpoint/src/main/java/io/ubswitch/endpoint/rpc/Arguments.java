package io.ubswitch.endpoint.rpc;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteSegment;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A call's arguments at the server: the inline data, and then the client's memory, as one run. */
final class Arguments {
    private record Part(MemorySegment into, RemoteSegment from, long offset) {}

    private final AsyncJetty reader;
    private final long length;

    /** Becomes all of them once they are fetched. */
    private byte[] local;

    private List<RemoteSegment> remote;
    private boolean isReleased;

    Arguments(AsyncJetty reader, byte[] inline, List<RemoteSegment> remote, long length) {
        this.reader = reader;
        this.local = inline;
        this.remote = remote;
        this.length = length;
    }

    long length() {
        return length;
    }

    synchronized boolean areHere() {
        return remote.isEmpty();
    }

    byte[] fetchAll() throws FabricException, InterruptedException {
        if (!areHere()) {
            byte[] all = new byte[Math.toIntExact(length)];
            read(0, MemorySegment.ofArray(all));
            synchronized (this) {
                local = all;
                remote = List.of();
            }
        }
        synchronized (this) {
            return local;
        }
    }

    void read(long offset, MemorySegment into) throws FabricException, InterruptedException {
        for (Part part : copyLocalAndSplit(offset, into)) {
            reader.read(part.into(), part.from(), part.offset());
        }
    }

    CompletableFuture<Void> readAsync(long offset, MemorySegment into) {
        return CompletableFuture.allOf(
                copyLocalAndSplit(offset, into).stream()
                        .map(part -> reader.readAsync(part.into(), part.from(), part.offset()))
                        .toArray(CompletableFuture<?>[]::new));
    }

    /** The client's memory is not read after this. */
    synchronized void release() {
        isReleased = true;
    }

    private synchronized List<Part> copyLocalAndSplit(long offset, MemorySegment into) {
        long end = Objects.checkFromIndexSize(offset, into.byteSize(), length) + into.byteSize();
        if (isReleased && end > local.length) {
            throw new IllegalStateException("the arguments are released, or the call has ended");
        }
        if (offset < local.length) {
            int bytes = (int) (Math.min(end, local.length) - offset);
            MemorySegment.copy(MemorySegment.ofArray(local), offset, into, 0, bytes);
        }
        List<Part> parts = new ArrayList<>();
        long start = local.length;
        for (RemoteSegment segment : remote) {
            long from = Math.max(offset, start);
            long to = Math.min(end, start + segment.length());
            if (from < to) {
                parts.add(new Part(into.asSlice(from - offset, to - from), segment, from - start));
            }
            start += segment.length();
        }
        return parts;
    }
}
