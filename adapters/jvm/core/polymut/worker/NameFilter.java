package polymut.worker;

import java.util.List;
import java.util.regex.Pattern;
import polymut.common.Json;

/** Gradle's `filter` and `--tests`: patterns for a class's name, or for that and a method's. */
public final class NameFilter {
    private final List<String> included;
    private final List<String> chosen;
    private final List<String> excluded;

    NameFilter(Json filter) {
        included = filter.get("included").texts();
        chosen = filter.get("chosen").texts();
        excluded = filter.get("excluded").texts();
    }

    /** Whether a test runs. The classes are its own, then those that enclose it or the suites that hold it. */
    public boolean allows(List<String> classes, String method) {
        String own = classes.get(0);
        if (matches(own, method)) {
            return true;
        }
        for (String outer : classes.subList(1, classes.size())) {
            if (matches(outer, method)) {
                if (anyMatches(excluded, own, method) || !excluded.isEmpty() && !own.startsWith(outer + "$")) {
                    throw new IllegalStateException(
                            "versions of Gradle differ on whether the filter lets " + own + " run");
                }
                return true;
            }
        }
        return false;
    }

    private boolean matches(String className, String method) {
        return (included.isEmpty() || anyMatches(included, className, method))
                && (chosen.isEmpty() || anyMatches(chosen, className, method))
                && !anyMatches(excluded, className, method);
    }

    private static boolean anyMatches(List<String> patterns, String className, String method) {
        for (String pattern : patterns) {
            boolean isSimple = Character.isUpperCase(pattern.charAt(0));
            String name = className.substring(isSimple ? className.lastIndexOf('.') + 1 : 0);
            String glob = Pattern.quote(pattern).replace("*", "\\E.*\\Q");
            if (name.matches(glob) || method != null && (name + "." + method).matches(glob)) {
                return true;
            }
        }
        return false;
    }
}
