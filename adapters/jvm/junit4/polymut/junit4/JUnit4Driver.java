package polymut.junit4;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.manipulation.Sorter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;
import polymut.worker.Driver;
import polymut.worker.Load;
import polymut.worker.Run;

/** Runs JUnit 4 and 3 classes. A key is `class#method#n`, since names can repeat or hold a parameter's address. */
public final class JUnit4Driver implements Driver.Listing {
    private final Load load;
    private final Categories categories;

    public JUnit4Driver(Load load) throws ClassNotFoundException {
        this.load = load;
        categories = new Categories(load);
    }

    @Override
    public void run(List<String> keys, Run run) throws ClassNotFoundException {
        if (keys == null) {
            for (Class<?> type : load.testClasses()) {
                if (!run.isOver() && isTestClass(type)) {
                    runWithReruns(type, null, run);
                }
            }
            return;
        }
        Map<String, Map<String, Integer>> byClass = new LinkedHashMap<>();
        for (String key : keys) {
            Map<String, Integer> ranks =
                    byClass.computeIfAbsent(key.substring(0, key.indexOf('#')), name -> new HashMap<>());
            ranks.put(key, ranks.size());
        }
        for (Map.Entry<String, Map<String, Integer>> entry : byClass.entrySet()) {
            runWithReruns(load.loadClass(entry.getKey()), entry.getValue(), run);
        }
    }

    @Override
    public List<String> keys() throws ClassNotFoundException {
        List<String> keys = new ArrayList<>();
        for (Class<?> type : load.testClasses()) {
            if (isTestClass(type)) {
                keys.addAll(keysOf(type, Request.aClass(type).getRunner()).values());
            }
        }
        return keys;
    }

    @Override
    public boolean isPreparing(StackTraceElement frame) {
        return "methodBlock".equals(frame.getMethodName());
    }

    private static boolean isTestClass(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Method method : level.getDeclaredMethods()) {
                boolean isSuite = "suite".equals(method.getName())
                        && junit.framework.Test.class.isAssignableFrom(method.getReturnType());
                if (isSuite || method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.Test.class.isAssignableFrom(type);
    }

    /** The tests of the chosen categories and names. */
    private Map<Description, String> keysOf(Class<?> type, Runner runner) {
        Map<Description, String> keys = new LinkedHashMap<>();
        addKeys(type.getName(), runner.getDescription(), new HashMap<>(), keys);
        keys.keySet().removeIf(test -> !categories.allow(type, test) || !isNamed(type, test));
        return keys;
    }

    private boolean isNamed(Class<?> type, Description test) {
        return load.filter == null
                || load.filter.allows(List.of(test.getClassName(), type.getName()), test.getMethodName());
    }

    private static void addKeys(
            String className, Description node, Map<String, Integer> counts, Map<Description, String> keys) {
        if (node.isTest()) {
            String name = node.getDisplayName();
            int end = 0;
            while (end < name.length() && Character.isJavaIdentifierPart(name.charAt(end))) {
                end++;
            }
            String stem = className + "#" + name.substring(0, end) + "#";
            keys.putIfAbsent(node, stem + counts.merge(stem, 1, Integer::sum));
        }
        for (Description child : node.getChildren()) {
            addKeys(className, child, counts, keys);
        }
    }

    private void runWithReruns(Class<?> type, Map<String, Integer> ranks, Run run) {
        Map<String, Integer> wanted = ranks;
        for (int left = load.suite.get("reruns").index(); wanted == null || !wanted.isEmpty(); left--) {
            Map<String, Integer> again = new HashMap<>();
            runClass(type, wanted, run, left > 0 ? again : null);
            wanted = again;
        }
    }

    /** {@code ranks} has the place of each wanted key, or is null for all. Failed tests go to {@code again}, if any. */
    private void runClass(Class<?> type, Map<String, Integer> ranks, Run run, Map<String, Integer> again) {
        if (run.isOver()) {
            return;
        }
        Runner runner = Request.aClass(type).getRunner();
        Map<Description, String> keys = keysOf(type, runner);
        try {
            if (ranks != null) {
                Map<Description, Integer> wanted = new HashMap<>();
                keys.forEach((test, key) -> wanted.put(test, ranks.get(key)));
                wanted.values().removeIf(rank -> rank == null);
                // A test that its runner does not describe can only be had with all the others.
                if (!ranks.containsKey(type.getName() + "#")) {
                    new Only(wanted.keySet()).apply(runner);
                    new Sorter((one, other) -> wanted.getOrDefault(one, 0) - wanted.getOrDefault(other, 0))
                            .apply(runner);
                }
            } else if (categories.areChosen() || load.filter != null) {
                new Only(keys.keySet()).apply(runner);
            }
            RunNotifier notifier = new RunNotifier();
            notifier.addListener(new Listener(type, keys, run, notifier, again));
            runner.run(notifier);
        } catch (NoTestsRemainException | StoppedByUserException done) {
            // Nothing is left to run.
        }
    }

    private static final class Only extends Filter {
        private final Set<Description> tests;

        Only(Set<Description> tests) {
            this.tests = new HashSet<>(tests);
        }

        @Override
        public boolean shouldRun(Description node) {
            for (Description child : node.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return tests.contains(node);
        }

        @Override
        public String describe() {
            return "polymut's choice";
        }
    }

    private static final class Listener extends RunListener {
        private final Class<?> type;
        private final Map<Description, String> keys;
        private final Run run;
        private final RunNotifier notifier;
        private final Map<String, Integer> again;

        Listener(
                Class<?> type,
                Map<Description, String> keys,
                Run run,
                RunNotifier notifier,
                Map<String, Integer> again) {
            this.type = type;
            this.keys = keys;
            this.run = run;
            this.notifier = notifier;
            this.again = again;
        }

        @Override
        public void testStarted(Description test) {
            run.started(keys.getOrDefault(test, type.getName() + "#"), test.getClassName(), test.getMethodName());
        }

        @Override
        public void testFailure(Failure failure) {
            if (again != null && keys.containsKey(failure.getDescription())) {
                again.put(keys.get(failure.getDescription()), again.size());
            } else if (!(failure.getException() instanceof StoppedByUserException)) {
                run.failed(failure.getException());
            }
        }

        @Override
        public void testFinished(Description test) {
            run.finished();
            if (run.isOver()) {
                notifier.pleaseStop();
            }
        }
    }
}
