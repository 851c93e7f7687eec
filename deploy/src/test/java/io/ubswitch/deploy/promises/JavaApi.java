package io.ubswitch.deploy.promises;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.ubswitch.status.Syndrome;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The signatures that a user's program can be compiled against. */
final class JavaApi {
    private static final Pattern CLASS_FILE =
            Pattern.compile(
                    ".*/io/ubswitch/(status|testkit|endpoint(/(service|congestion|rpc|socket|loadstore|channel))?)/[^/]+");
    private static final Pattern TYPE_NAME = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");

    private JavaApi() {}

    static List<Class<?>> types() {
        return new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .withImportOption(place -> place.matches(CLASS_FILE))
                        .importPackages("io.ubswitch")
                        .stream()
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(JavaApi::isVisible)
                        .toList();
    }

    /** One line for the type and one for each member, with every name in full. */
    static List<String> signatures(Class<?> type) {
        List<String> declarations = new ArrayList<>(List.of(type.toGenericString()));
        Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()),
                        Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .map(Type::getTypeName)
                .forEach(parent -> declarations.add("is a " + parent));
        Stream.of(type.getDeclaredFields())
                .filter(JavaApi::isVisible)
                .map(JavaApi::describe)
                .forEach(declarations::add);
        Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()),
                        Stream.of(type.getDeclaredMethods()))
                .filter(JavaApi::isVisible)
                .map(
                        member ->
                                member.toGenericString()
                                        .replace("synchronized ", "")
                                        .replace(type.getName() + ".", ""))
                .forEach(declarations::add);
        return declarations.stream().map(each -> type.getName() + ": " + each).toList();
    }

    /** The types in a signature that are neither the JDK's nor among these. */
    static List<String> strangers(String signature, List<Class<?>> known) {
        return TYPE_NAME
                .matcher(signature)
                .results()
                .map(MatchResult::group)
                .filter(
                        name ->
                                !name.startsWith("java.")
                                        && known.stream()
                                                .noneMatch(type -> type.getName().equals(name)))
                .toList();
    }

    /** Without the packages of the types that it mentions. */
    static String shorten(String signature) {
        int colon = signature.indexOf(':');
        return signature.substring(0, colon)
                + signature.substring(colon).replaceAll("\\b([a-z]\\w*\\.)+(?=[A-Z])", "");
    }

    /** A constant's value is copied into its users' classes, and a syndrome's code into logs. */
    private static String describe(Field field) {
        String declaration =
                String.join(
                        " ",
                        Modifier.toString(field.getModifiers()),
                        field.getGenericType().getTypeName(),
                        field.getName());
        try {
            Object value = Modifier.isStatic(field.getModifiers()) ? field.get(null) : null;
            return switch (value) {
                case Number number -> declaration + " = " + number;
                case Syndrome syndrome -> declaration + " = " + syndrome.codeText();
                case null, default -> declaration;
            };
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(Member member) {
        return isVisible(member.getModifiers()) && !member.isSynthetic();
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
