package io.ubswitch.endpoint.socket;

import static io.ubswitch.deploy.fuzz.Inputs.bytesOf;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import java.nio.ByteBuffer;
import java.util.List;

/** A socket's messages. Nothing may be thrown, and what is accepted survives a round trip. */
public final class SocketFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return List.of(bytesOf(new Message(Message.CONNECT, 80, 4096, 7).head()));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        return checkStable(
                input,
                bytes ->
                        Message.get(ByteBuffer.wrap(bytes)) instanceof Message message
                                ? bytesOf(message.head())
                                : null);
    }
}
