package polymut.testng;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import org.testng.IAlterSuiteListener;
import org.testng.ITestNGListener;
import org.testng.TestNG;
import org.testng.xml.XmlSuite;
import polymut.common.Json;
import polymut.worker.Driver;
import polymut.worker.Load;
import polymut.worker.Run;

/** Runs TestNG. It always gets the whole suite, since any class may hold a hook that the chosen tests need. */
public final class TestNgDriver implements Driver {
    private final Load load;
    private final Json options;

    public TestNgDriver(Load load) throws ClassNotFoundException {
        this.load = load;
        options = load.suite.get("testng");
        for (Class<?> type : load.testClasses()) {
            if (options.get("runsJUnit").flag() && isJUnit(type)) {
                throw new IllegalStateException("surefire has TestNG run JUnit's " + type);
            }
        }
    }

    private static boolean isJUnit(Class<?> type) {
        for (Method method : type.getMethods()) {
            for (Annotation annotation : method.getAnnotations()) {
                if ("org.junit.Test".equals(annotation.annotationType().getName())) {
                    return true;
                }
            }
            if (method.getDeclaringClass().getName().startsWith("junit.framework.")) {
                return true;
            }
        }
        return List.of(type.getAnnotations()).toString().contains("@org.junit.runner.RunWith");
    }

    @Override
    public void run(List<String> keys, Run run) throws ReflectiveOperationException {
        // That there is an interceptor at all changes TestNG's order.
        run(keys == null && load.filter == null ? null : new Choice(load.filter, keys, false), run);
    }

    @Override
    public void runReversed(Run run) throws ReflectiveOperationException {
        run(new Choice(load.filter, null, true), run);
    }

    private void run(Choice choice, Run run) throws ReflectiveOperationException {
        TestNG testng = configured();
        for (String name : options.get("listeners").texts()) {
            testng.addListener(
                    (ITestNGListener) load.loadClass(name).getConstructor().newInstance());
        }
        if (choice != null) {
            testng.addListener((ITestNGListener) choice);
        }
        Events events = new Events(run);
        testng.addListener((ITestNGListener) events);
        testng.addListener((ITestNGListener) new Serial());
        testng.run();
        events.flush();
    }

    private TestNG configured() throws ClassNotFoundException {
        TestNG testng = new TestNG(false);
        testng.setVerbose(0);
        testng.setOutputDirectory(System.getenv("TMPDIR"));
        testng.setDefaultSuiteName(options.get("suiteName").text());
        testng.setDefaultTestName(options.get("testName").text());
        testng.setPreserveOrder(options.get("preserveOrder").flag());
        testng.setGroupByInstances(options.get("groupByInstances").flag());
        testng.setGroups(String.join(",", load.suite.get("groups").texts()));
        testng.setExcludedGroups(
                String.join(",", load.suite.get("excludedGroups").texts()));
        if (!options.get("configFailurePolicy").isNull()) {
            testng.setConfigFailurePolicy(XmlSuite.FailurePolicy.getValidPolicy(
                    options.get("configFailurePolicy").text()));
        }
        if (options.get("suiteFiles").texts().isEmpty()) {
            testng.setTestClasses(load.testClasses().toArray(new Class<?>[0]));
        } else {
            testng.setTestSuites(options.get("suiteFiles").texts());
        }
        return testng;
    }

    @Override
    public boolean isPreparing(StackTraceElement frame) {
        return false;
    }

    /** A visit can be given to its test only if tests run one at a time. */
    private static final class Serial implements IAlterSuiteListener {
        @Override
        public void alter(List<XmlSuite> suites) {
            for (XmlSuite suite : suites) {
                suite.setParallel(XmlSuite.ParallelMode.NONE);
                suite.setDataProviderThreadCount(1);
                suite.getTests().forEach(test -> test.setParallel(XmlSuite.ParallelMode.NONE));
                alter(suite.getChildSuites());
            }
        }
    }
}
