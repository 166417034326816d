package polymut.platform;

import java.io.IOException;
import java.io.StringReader;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.Filter;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import polymut.common.Json;
import polymut.worker.Driver;
import polymut.worker.Load;
import polymut.worker.Run;

/**
 * Runs tests on the JUnit Platform. A key is the unique id of what discovery finds, so a parametrised test or a
 * factory is one test, with the code that makes its cases.
 */
public final class PlatformDriver implements Driver.Listing {
    private static final String AUTODETECTION = "junit.jupiter.extensions.autodetection.enabled";
    private static final String EXTENSIONS = "META-INF/services/org.junit.jupiter.api.extension.Extension";

    private final Load load;
    private final Launcher launcher = LauncherFactory.create();
    private final Map<String, String> configuration = new HashMap<>();
    private final List<Filter<?>> filters = new ArrayList<>();

    public PlatformDriver(Load load) throws IOException {
        this.load = load;
        Properties given = new Properties();
        given.load(new StringReader(load.suite.get("configuration").text()));
        given.stringPropertyNames().forEach(name -> configuration.put(name, given.getProperty(name)));
        configuration.put("junit.jupiter.execution.parallel.enabled", "false");
        // Jupiter finds StopAtFailure by autodetection, which must find no other unless the user asks.
        if (!request(List.of())
                .getConfigurationParameters()
                .getBoolean(AUTODETECTION)
                .orElse(false)) {
            List<URL> found = Collections.list(load.getResources(EXTENSIONS));
            if (!found.isEmpty()) {
                load.offerOnly(EXTENSIONS, found.get(found.size() - 1));
                configuration.put(AUTODETECTION, "true");
            }
        }
        addFilters(load.suite);
        if (load.filter != null) {
            filters.add(new ByName(load.filter));
        }
    }

    private void addFilters(Json suite) {
        if (!suite.get("groups").texts().isEmpty()) {
            filters.add(TagFilter.includeTags(suite.get("groups").texts()));
        }
        if (!suite.get("excludedGroups").texts().isEmpty()) {
            filters.add(TagFilter.excludeTags(suite.get("excludedGroups").texts()));
        }
        if (!suite.get("engines").texts().isEmpty()) {
            filters.add(EngineFilter.includeEngines(suite.get("engines").texts()));
        }
        if (!suite.get("excludedEngines").texts().isEmpty()) {
            filters.add(EngineFilter.excludeEngines(suite.get("excludedEngines").texts()));
        }
    }

    private LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameters(configuration)
                .filters(filters.toArray(new Filter<?>[0]))
                .build();
    }

    private LauncherDiscoveryRequest select(List<String> keys) throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        if (keys == null) {
            load.testClasses().forEach(type -> selectors.add(DiscoverySelectors.selectClass(type)));
        } else {
            keys.forEach(key -> selectors.add(DiscoverySelectors.selectUniqueId(key)));
        }
        return request(selectors);
    }

    @Override
    public void run(List<String> keys, Run run) throws ClassNotFoundException {
        List<String> wanted = keys;
        int left = load.suite.get("reruns").index();
        do {
            Listener listener = new Listener(run, left-- > 0);
            launcher.execute(select(wanted), listener);
            wanted = listener.again;
        } while (!wanted.isEmpty() && !run.isOver());
    }

    @Override
    public List<String> keys() throws ClassNotFoundException {
        TestPlan plan = launcher.discover(select(null));
        List<String> keys = new ArrayList<>();
        addKeys(plan, plan.getRoots(), keys);
        return keys;
    }

    private static void addKeys(TestPlan plan, Collection<TestIdentifier> nodes, List<String> keys) {
        for (TestIdentifier node : nodes) {
            if (isLeaf(plan, node)) {
                keys.add(node.getUniqueId());
            }
            addKeys(plan, plan.getChildren(node), keys);
        }
    }

    private static boolean isLeaf(TestPlan plan, TestIdentifier node) {
        return plan.getChildren(node).isEmpty() && node.getParentId().isPresent();
    }

    @Override
    public boolean isPreparing(StackTraceElement frame) {
        return "prepare".equals(frame.getMethodName()) && frame.getClassName().endsWith(".TestMethodTestDescriptor")
                || "methodBlock".equals(frame.getMethodName());
    }

    private static final class Listener implements TestExecutionListener {
        private final Run run;
        private final boolean mayRerun;
        private final List<String> again = new ArrayList<>();
        private TestPlan plan;
        private TestIdentifier running;

        Listener(Run run, boolean mayRerun) {
            this.run = run;
            this.mayRerun = mayRerun;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan started) {
            plan = started;
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            if (running == null && isLeaf(plan, node)) {
                running = node;
                TestSource source = node.getSource().orElse(null);
                String className = source instanceof ClassSource ? ((ClassSource) source).getClassName() : "";
                className = source instanceof MethodSource ? ((MethodSource) source).getClassName() : className;
                run.started(node.getUniqueId(), className, node.getLegacyReportingName());
            }
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            run.skipped();
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
            if (hasFailed && mayRerun && node.isTest()) {
                again.add(node.getUniqueId());
            } else if (hasFailed) {
                run.failed(result.getThrowable().orElseGet(AssertionError::new));
            }
            if (node.equals(running)) {
                running = null;
                run.finished();
            }
        }
    }
}
