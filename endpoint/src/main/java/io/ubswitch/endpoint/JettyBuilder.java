package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.JettyTable;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.ExceptionMode;
import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.service.Routing;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.transport.Profile;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a new Jetty, JFS or JFR; get one from {@link Context#jetty}. Its service applies
 * to what it sends. It receives from Jetties of any service.
 */
public final class JettyBuilder {
    static final int MAX_DEPTH = 65_536;

    private static final int LONGEST_TIMER = 19;

    private final Driver driver;
    private final Completions sendCompletions;
    private Completions receiveCompletions;
    private int sendDepth = 256;
    private int receiveDepth = 256;
    private int token;
    private TransportMode transport = TransportMode.RTP;
    private @Nullable ServiceMode mode;
    private @Nullable HeaderFormat format;
    private @Nullable Retransmission retransmission;
    private Routing routing = Routing.PER_FLOW_SHORTEST;
    private int serviceLevel;
    private int channels = 1;
    private int npiId;
    private boolean skipsTaacks;
    private int retryLimit = Service.NO_RETRY_LIMIT;
    private int notReadyTimer = Service.USUAL_NOT_READY_TIMER;
    private boolean takesManagement;
    private int wellKnownId = JettyTable.ANY_ID;
    private ExceptionMode exceptionMode = ExceptionMode.CONTINUE;
    private boolean startsInReset;
    private @Nullable Jfr sharedJfr;
    private boolean isLent;

    JettyBuilder(Driver driver, Jfc completions) {
        this.driver = driver;
        sendCompletions = entriesOf(completions);
        receiveCompletions = sendCompletions;
    }

    /** The most requests that are posted and not yet polled: 1 to 65,536, by default 256. */
    public JettyBuilder sendDepth(int depth) {
        sendDepth = Checks.within("a queue's depth", depth, 1, MAX_DEPTH);
        return this;
    }

    /** The most receives that are posted and not yet polled: 1 to 65,536, by default 256. */
    public JettyBuilder receiveDepth(int depth) {
        receiveDepth = Checks.within("a queue's depth", depth, 1, MAX_DEPTH);
        return this;
    }

    /** The value that senders must present; by default 0. */
    public JettyBuilder token(int value) {
        token = value;
        return this;
    }

    /** Gives receives a completion queue of their own. */
    public JettyBuilder receiveCompletions(Jfc completions) {
        receiveCompletions = entriesOf(completions);
        return this;
    }

    /** Makes a Jetty take its messages into this JFR's buffers, and complete them in its JFC. */
    public JettyBuilder sharedJfr(Jfr jfr) {
        sharedJfr = requireNonNull(jfr);
        return this;
    }

    /** Gives it an id that peers know without asking: 32 to 1,022, or 2 for the socket service. */
    public JettyBuilder wellKnownId(int id) {
        wellKnownId = Checks.wellKnownId(id);
        return this;
    }

    /** What a failed request does to it; by default it continues. */
    public JettyBuilder exceptionMode(ExceptionMode value) {
        exceptionMode = requireNonNull(value);
        return this;
    }

    /** Whether it is left in Reset, for the caller to make ready. By default it is made ready. */
    public JettyBuilder startsInReset(boolean value) {
        startsInReset = value;
        return this;
    }

    /** By default RTP. */
    public JettyBuilder transportMode(TransportMode value) {
        transport = requireNonNull(value);
        return this;
    }

    /** By default ROI, or UNO over UTP. */
    public JettyBuilder serviceMode(ServiceMode value) {
        mode = value;
        return this;
    }

    /** By default the context's, if that carries the transport. */
    public JettyBuilder headerFormat(HeaderFormat value) {
        format = value;
        return this;
    }

    /** By default one shortest path for each flow. */
    public JettyBuilder routing(Routing value) {
        routing = requireNonNull(value);
        return this;
    }

    /** By default selective with MarkPSN, or selective on timeout if routing is per packet. */
    public JettyBuilder retransmission(Retransmission value) {
        retransmission = value;
        return this;
    }

    /** The SL, which chooses the lane: 0 to 15, by default 0. */
    public JettyBuilder serviceLevel(int sl) {
        serviceLevel = Checks.serviceLevel(sl);
        return this;
    }

    /** Spreads requests over a group of 1 to 16 RTP channels, each with a path of its own. */
    public JettyBuilder channels(int count) {
        channels = Checks.within("a group's number of channels", count, 1, Profile.MAX_CHANNELS);
        return this;
    }

    /** One of the context's network partitions, for its IP frames; by default the first. */
    public JettyBuilder networkPartition(int id) {
        npiId = Checks.npiId(id);
        return this;
    }

    /** For ROL over CTP: a request that returns no data completes when it has been sent. */
    public JettyBuilder skipsTaacks(boolean value) {
        skipsTaacks = value;
        return this;
    }

    /**
     * How often a request is sent again to a peer that is not ready; by default, until a timeout.
     */
    public JettyBuilder retryLimit(int retries) {
        retryLimit = Checks.within("a retry limit", retries, 0, Service.NO_RETRY_LIMIT);
        return this;
    }

    /**
     * A sender that finds no receive here waits 2 µs times 2 to this power: 0 to 19, by default 6.
     */
    public JettyBuilder notReadyTimer(int exponent) {
        notReadyTimer = Checks.within("the not-ready timer", exponent, 0, LONGEST_TIMER);
        return this;
    }

    /** Whether its receives take the context's Management messages. Only one Jetty's can. */
    public JettyBuilder takesManagement(boolean value) {
        takesManagement = value;
        return this;
    }

    /**
     * Makes the Jetty.
     *
     * @throws IllegalArgumentException if the settings do not go together
     */
    public Jetty create() {
        return new Jetty(driver, createQueues(sendDepth, receiveDepth));
    }

    /** Makes a send queue alone. */
    public Jfs createJfs() {
        requireNoSharedJfr("JFS");
        if (takesManagement) {
            throw new IllegalArgumentException("a JFS has no receives to take Management messages");
        }
        return new Jfs(driver, createQueues(sendDepth, 0));
    }

    /** Makes a receive queue alone. */
    public Jfr createJfr() {
        requireNoSharedJfr("JFR");
        return new Jfr(driver, createQueues(0, receiveDepth));
    }

    /** For an {@link AsyncJetty}, all of whose work must complete in its own queue. */
    Jetty createWithOneQueue(Consumer<JettyBuilder> settings) {
        isLent = true;
        settings.accept(this);
        requireNoSharedJfr("asynchronous Jetty");
        if (!receiveCompletions.equals(sendCompletions)) {
            throw new IllegalArgumentException("an asynchronous Jetty has no JFC");
        }
        return new Jetty(driver, makeQueues(sendDepth, receiveDepth));
    }

    private void requireNoSharedJfr(String kind) {
        if (sharedJfr != null) {
            throw new IllegalArgumentException("no " + kind + " can share a JFR");
        }
    }

    private WorkQueues createQueues(int sends, int receives) {
        if (isLent) {
            throw new IllegalStateException(
                    "createAsyncJetty(...) creates the Jetty; give it only settings");
        }
        return makeQueues(sends, receives);
    }

    private WorkQueues makeQueues(int sends, int receives) {
        try (var _ = driver.hold()) {
            driver.requireOpen();
            WorkQueues jfr = sharedJfr == null ? null : sharedJfr.inbox.queuesFor(driver);
            EngineSettings context = driver.engine().settings();
            int partition = npiId != 0 ? npiId : context.network().firstNpiId();
            var settings =
                    new WorkQueues.Settings(
                            sends,
                            receives,
                            token,
                            sendCompletions,
                            receiveCompletions,
                            service(context, partition),
                            partition,
                            takesManagement);
            WorkQueues queues = driver.engine().createJetty(wellKnownId, settings);
            queues.lifecycle().setMode(exceptionMode);
            if (jfr != null) {
                queues.shareReceivesOf(jfr);
            }
            if (startsInReset) {
                queues.lifecycle().change(JettyState.RESET);
            }
            return queues;
        }
    }

    private Service service(EngineSettings context, int partition) {
        ServiceMode chosenMode =
                requireNonNullElse(
                        mode, transport == TransportMode.UTP ? ServiceMode.UNO : ServiceMode.ROI);
        HeaderFormat chosenFormat = requireNonNullElse(format, usualFormat(context.format()));
        Retransmission usual =
                routing.isPerPacket()
                        ? Retransmission.SELECTIVE_ON_TIMEOUT
                        : EngineSettings.USUAL_RETRANSMISSION;
        if (retransmission != null && transport != TransportMode.RTP) {
            throw new IllegalArgumentException("only RTP retransmits, not " + transport);
        }
        var profile =
                new Profile(
                        transport,
                        chosenFormat,
                        serviceLevel,
                        chosenFormat.isIp() ? partition : 0,
                        routing,
                        Service.answersOf(chosenMode),
                        requireNonNullElse(retransmission, usual),
                        context.transport().signal(),
                        channels);
        return new Service(chosenMode, profile, skipsTaacks, retryLimit, notReadyTimer);
    }

    private HeaderFormat usualFormat(HeaderFormat ofContext) {
        return switch (transport) {
            case RTP, UTP -> ofContext;
            case CTP -> HeaderFormat.CNA24;
            case BYPASS -> HeaderFormat.CNA16;
        };
    }

    private Completions entriesOf(Jfc completions) {
        if (!completions.driver.equals(driver)) {
            throw new IllegalArgumentException("the completion queue belongs to another context");
        }
        return completions.entries;
    }
}
