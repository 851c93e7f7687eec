package io.ubswitch.daemon.commit;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.ConfigItems;
import io.ubswitch.config.ConfigTree;
import io.ubswitch.config.Destination;
import io.ubswitch.config.HeapRoom;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Route;
import io.ubswitch.config.Sections;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.config.Values;
import io.ubswitch.config.edit.Edit;
import io.ubswitch.config.edit.EditException;
import io.ubswitch.config.edit.EditJson;
import io.ubswitch.config.edit.Editor;
import io.ubswitch.daemon.control.Caller;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.control.Commands;
import io.ubswitch.daemon.control.Request;
import io.ubswitch.daemon.journal.History;
import io.ubswitch.daemon.journal.Journal;
import io.ubswitch.daemon.journal.Trial;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.json.RouteGroups;
import io.ubswitch.status.Syndrome;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The requests that change the running config, or compare it with a file. */
public final class ConfigCommands {
    private static final int MAX_COMMENT_LENGTH = 500;
    private static final Duration MIN_TRIAL = Duration.ofSeconds(1);

    private final Commits commits;
    private final ConfigFile file;

    public ConfigCommands(Commits commits, ConfigFile file) {
        this.commits = commits;
        this.file = file;
    }

    public void addTo(Commands commands) {
        commands.on(Request.COMMIT, this::edit);
        commands.on(Request.CONFIG_APPLY, this::apply);
        commands.on(Request.CONFIG_DIFF, this::diff);
        commands.on(Request.CONFIG_ROLLBACK, this::rollback);
        commands.on(
                Request.CONFIG_RELOAD,
                (arguments, caller) -> file.reload(intent(arguments, caller)).toJson());
        commands.on(
                Request.CONFIG_CONFIRM,
                (_, caller) -> Map.of("commit", commits.confirm(caller.user())));
        new HistoryCommands(commits).addTo(commands);
    }

    private Map<String, Object> edit(JsonObject arguments, Caller caller) throws IOException {
        List<Edit> edits =
                arguments.objects("edits").stream()
                        .map(edit -> EditJson.read(edit.members()))
                        .toList();
        return commits.commit(journal -> edited(journal, edits), intent(arguments, caller))
                .toJson();
    }

    private Proposal edited(Journal journal, List<Edit> edits) throws CommandException {
        ConfigItems running = journal.running();
        try {
            SwitchConfig settings = commits.settings();
            Editor.Result result =
                    Editor.apply(settings, running.routes(), commits.routeCount(), edits);
            ConfigItems changes =
                    result.settings().equals(settings)
                            ? new ConfigItems(Map.of(), result.routeChanges())
                            : running.changesTo(
                                    Sections.of(result.settings()), result.routeChanges());
            return Proposal.of(journal, "edit", changes);
        } catch (EditException e) {
            throw new CommandException(e.syndrome(), e.getMessage(), e).withFaults(e.faults());
        }
    }

    private Map<String, Object> apply(JsonObject arguments, Caller caller) throws IOException {
        SwitchConfig config = config(arguments);
        String source = arguments.has("file") ? arguments.text("file") : "";
        String action = source.isEmpty() ? "apply" : "apply " + plain("the file's name", source);
        boolean isOwn = file.isNamed(source);
        return commits.commit(
                        journal ->
                                Proposal.replace(
                                        journal, action, config, isOwn, commits.settings()),
                        intent(arguments, caller))
                .toJson();
    }

    /** Opens no port, unlike a dry run. */
    private Map<String, Object> diff(JsonObject arguments) throws IOException {
        SwitchConfig config = arguments.has("settings") ? config(arguments) : file.read();
        Proposal proposal =
                commits.read(
                        journal ->
                                Proposal.replace(journal, "", config, false, commits.settings()));
        return Outcome.unmade(proposal.diff(), proposal.notes()).toJson();
    }

    /** The client has read the file, which the daemon may not be allowed to. */
    private static SwitchConfig config(JsonObject arguments) throws CommandException {
        SwitchConfig settings;
        try {
            settings = ConfigTree.read(arguments.object("settings").members(), "settings");
        } catch (ConfigException e) {
            throw CommandException.of(e, Syndrome.CONFIG_INVALID);
        }
        List<JsonObject> groups = arguments.objects("routes");
        long count = settings.routes().size() + groups.stream().mapToLong(RouteGroups::count).sum();
        if (count > HeapRoom.ROUTES.limit()) {
            throw new CommandException(
                    Syndrome.ROUTE_LIMIT_REACHED,
                    "a switch holds %d routes at most%s"
                            .formatted(HeapRoom.ROUTES.limit(), HeapRoom.ROUTES.note()));
        }
        Map<Destination, List<Route>> table =
                new LinkedHashMap<>(Route.byDestination(settings.routes()));
        groups.forEach(group -> table.putAll(RouteGroups.read(group)));
        List<Route> routes = Route.flatten(table);
        Set<String> ports = new LinkedHashSet<>(settings.portNames());
        routes.forEach(route -> route.via().forEach(port -> Values.portName(port, ports)));
        return settings.withRoutes(routes);
    }

    private Map<String, Object> rollback(JsonObject arguments, Caller caller) throws IOException {
        return commits.commit(
                        journal ->
                                Proposal.rollback(
                                        journal,
                                        arguments.has("to")
                                                ? arguments.number("to")
                                                : previous(journal.history()),
                                        ""),
                        intent(arguments, caller))
                .toJson();
    }

    private static long previous(History history) throws CommandException {
        if (history.oldest() == history.latest()) {
            throw new CommandException(
                    Syndrome.COMMIT_UNKNOWN, "there is no earlier commit to go back to");
        }
        return history.trial().map(Trial::lastGood).orElse(history.latest() - 1);
    }

    private static Intent intent(JsonObject arguments, Caller caller) throws IOException {
        String comment = arguments.has("comment") ? arguments.text("comment").strip() : "";
        if (comment.codePointCount(0, comment.length()) > MAX_COMMENT_LENGTH) {
            throw new InvalidValueException(
                    "the comment is too long; the limit is " + MAX_COMMENT_LENGTH + " characters");
        }
        return new Intent(
                caller.user(),
                plain("the comment", comment),
                arguments.has("dry_run") && arguments.flag("dry_run"),
                arguments.has("confirm_within")
                        ? Optional.of(trialLength(arguments.text("confirm_within")))
                        : Optional.empty());
    }

    private static Duration trialLength(String text) {
        try {
            return Values.duration(text, MIN_TRIAL);
        } catch (InvalidValueException e) {
            throw new InvalidValueException("--confirm-within: " + e.getMessage());
        }
    }

    /** The text goes into the log, and onto the terminals of those who read history. */
    private static String plain(String what, String text) {
        if (text.codePoints().anyMatch(Character::isISOControl)) {
            throw new InvalidValueException(
                    "%s, %s, has a control character; keep to one line of text"
                            .formatted(what, Values.quote(text)));
        }
        return text;
    }
}
