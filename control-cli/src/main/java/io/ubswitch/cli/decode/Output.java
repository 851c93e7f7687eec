package io.ubswitch.cli.decode;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * A buffered stream whose failures are {@link UncheckedIOException}s. That sets a failed write,
 * which ends the run, apart from a failed read, which ends one input.
 */
final class Output extends OutputStream {
    private final OutputStream out;

    Output(OutputStream unbuffered) {
        this.out = new BufferedOutputStream(unbuffered);
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void flush() {
        try {
            out.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
