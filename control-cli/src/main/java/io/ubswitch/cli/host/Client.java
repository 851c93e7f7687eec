package io.ubswitch.cli.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A command's own endpoint, and the host that it talks to. */
final class Client implements AutoCloseable {
    private interface Import<T> {
        T run() throws FabricException, InterruptedException;
    }

    private final Attachment attachment;
    private final int hostCna;
    private final int token;
    private final Context context;

    Client(Attachment attachment, int hostCna) throws CommandException {
        this.attachment = attachment;
        this.hostCna = hostCna;
        token = attachment.readToken();
        context = attachment.open();
    }

    String host() {
        return Values.formatCna(hostCna);
    }

    Transfer segment(String name) throws CommandException, InterruptedException {
        return new Transfer(
                context,
                find(
                        "segment " + Values.quote(name),
                        () -> context.importSegment(hostCna, name, token, attachment.timeout())));
    }

    /** Sends a message, and returns what the host sends back. */
    byte[] exchange(byte[] message) throws CommandException, InterruptedException {
        RemoteJetty echo =
                find(
                        "Jetty " + Values.quote(Echo.NAME),
                        () -> context.importJetty(hostCna, Echo.NAME, token, attachment.timeout()));
        MemorySegment buffer = MemorySegment.ofArray(new byte[Echo.MAX_BYTES]);
        try (AsyncJetty jetty = context.createAsyncJetty(settings -> settings.token(token))) {
            jetty.bind(echo);
            CompletableFuture<Completion> answer = jetty.receiveAsync(buffer);
            jetty.send(MemorySegment.ofArray(message), echo);
            long bytes = answer.get(attachment.timeout().toNanos(), TimeUnit.NANOSECONDS).length();
            return buffer.asSlice(0, bytes).toArray(JAVA_BYTE);
        } catch (FabricException e) {
            throw e.syndrome() == Syndrome.REMOTE_ABORT
                    ? refusal(hostCna, "the message; check the token")
                    : failure("cannot send to " + host(), e.syndrome());
        } catch (ExecutionException e) {
            throw failure(
                    "the echo from " + host() + " failed",
                    e.getCause() instanceof FabricException cause
                            ? cause.syndrome()
                            : Syndrome.COMMAND_FAILED);
        } catch (TimeoutException _) {
            throw new CommandException(
                    Syndrome.ECHO_MISSING,
                    host() + " took the message, but sent no echo" + inTime());
        }
    }

    /** A host tells nobody which check failed, so the advice is a guess. */
    static CommandException refusal(int hostCna, String whatAndAdvice) {
        return new CommandException(
                Syndrome.REMOTE_ABORT,
                Values.formatCna(hostCna)
                        + " refused "
                        + whatAndAdvice
                        + " (the host's log has the exact cause)");
    }

    static CommandException failure(String what, Syndrome cause) {
        return new CommandException(cause, what + ". " + cause.cause());
    }

    @Override
    public void close() {
        context.close();
    }

    private <T> T find(String what, Import<T> lookup)
            throws CommandException, InterruptedException {
        try {
            return lookup.run();
        } catch (FabricException e) {
            throw switch (e.syndrome()) {
                case LINK_DOWN ->
                        new CommandException(
                                Syndrome.HOST_NOT_FOUND,
                                attachment.link()
                                        + " did not come up"
                                        + inTime()
                                        + "; check that its other end runs, mirrors these"
                                        + " addresses, and has the same key");
                case PEER_UNREACHABLE ->
                        new CommandException(
                                Syndrome.HOST_NOT_FOUND,
                                "the link is up, but %s did not answer%s; check that the host runs, and that there are routes to it and back to %s"
                                        .formatted(
                                                host(), inTime(), Values.formatCna(context.cna())));
                case NAME_NOT_PUBLISHED ->
                        new CommandException(e.syndrome(), host() + " answers, but has no " + what);
                default -> failure("cannot reach " + host(), e.syndrome());
            };
        }
    }

    private String inTime() {
        return " within "
                + BigDecimal.valueOf(attachment.timeout().toMillis(), 3)
                        .stripTrailingZeros()
                        .toPlainString()
                + " s";
    }
}
