package polymut.testng;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGMethod;
import polymut.worker.NameFilter;

/** Narrows a suite to some tests and those that they depend on. A key is `suite/test/class#method`. */
final class Choice implements IMethodInterceptor {
    private final NameFilter filter;
    /** The place of each wanted key, or null for all. */
    private final Map<String, Integer> ranks;

    private final boolean isReversed;

    Choice(NameFilter filter, List<String> keys, boolean isReversed) {
        this.filter = filter;
        this.isReversed = isReversed;
        ranks = keys == null ? null : new HashMap<>();
        for (int rank = 0; keys != null && rank < keys.size(); rank++) {
            ranks.put(keys.get(rank), rank);
        }
    }

    static String keyOf(ITestNGMethod method, ITestContext context) {
        return context.getSuite().getName() + "/" + context.getName() + "/" + classOf(method) + "#"
                + method.getMethodName();
    }

    static String classOf(ITestNGMethod method) {
        return method.getTestClass().getRealClass().getName();
    }

    @Override
    public List<IMethodInstance> intercept(List<IMethodInstance> all, ITestContext context) {
        List<IMethodInstance> tests = new ArrayList<>(all);
        if (filter != null) {
            tests.removeIf(test -> !filter.allows(
                    List.of(classOf(test.getMethod())), test.getMethod().getMethodName()));
        }
        if (isReversed) {
            Collections.reverse(tests);
        } else if (ranks != null) {
            Set<String> needed = needed(tests, context);
            tests.removeIf(test -> !needed.contains(keyOf(test.getMethod(), context)));
            tests.sort(Comparator.comparing(test -> ranks.getOrDefault(keyOf(test.getMethod(), context), -1)));
        }
        return tests;
    }

    private Set<String> needed(List<IMethodInstance> tests, ITestContext context) {
        Deque<ITestNGMethod> open = new ArrayDeque<>();
        tests.stream()
                .map(IMethodInstance::getMethod)
                .filter(method -> ranks.containsKey(keyOf(method, context)))
                .forEach(open::add);
        Set<String> needed = new HashSet<>();
        while (!open.isEmpty()) {
            ITestNGMethod method = open.pop();
            if (needed.add(keyOf(method, context))) {
                List<String> groups = groupsNeededBy(method, context);
                tests.stream()
                        .map(IMethodInstance::getMethod)
                        .filter(other -> isNamedBy(method, other) || isInAny(groups, other))
                        .forEach(open::add);
            }
        }
        return needed;
    }

    /** By its annotation, or by the suite's file. */
    private static List<String> groupsNeededBy(ITestNGMethod method, ITestContext context) {
        List<String> groups = new ArrayList<>(List.of(method.getGroupsDependedUpon()));
        context.getCurrentXmlTest().getXmlDependencyGroups().forEach((group, earlier) -> {
            if (isInAny(List.of(group), method)) {
                groups.addAll(List.of(earlier.strip().split("\\s+")));
            }
        });
        return groups;
    }

    private static boolean isInAny(List<String> groups, ITestNGMethod method) {
        return Stream.of(method.getGroups()).anyMatch(own -> groups.stream().anyMatch(group -> matches(own, group)));
    }

    /** An inherited test names the class that declares it, so among one instance's tests the method's name decides. */
    private static boolean isNamedBy(ITestNGMethod method, ITestNGMethod other) {
        for (String named : method.getMethodsDependedUpon()) {
            boolean isSibling = classOf(method).equals(classOf(other))
                    && matches(other.getMethodName(), named.substring(named.lastIndexOf('.') + 1));
            String declarer = other.getConstructorOrMethod().getDeclaringClass().getName();
            if (isSibling
                    || matches(classOf(other) + "." + other.getMethodName(), named)
                    || !other.getConstructorOrMethod().getDeclaringClass().isInstance(method.getInstance())
                            && matches(declarer + "." + other.getMethodName(), named)) {
                return true;
            }
        }
        return false;
    }

    /** TestNG reads these names as regular expressions, in which `$` is a class's. */
    private static boolean matches(String name, String pattern) {
        return name.equals(pattern) || !pattern.startsWith("*") && name.matches(pattern.replace("$", "\\$"));
    }
}
