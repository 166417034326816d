package polymut.maven;

import static polymut.listener.Reflect.field;

import java.io.File;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import polymut.common.Fields;

/** What surefire would pass to TestNG. */
final class TestNgOptions {
    /** They choose other tests, or make them in another way. */
    private static final Set<String> UNSUPPORTED = Set.of(
            "objectfactory", "testrunfactory", "testnames", "mixed", "methodselectors", "skipfailedinvocationcounts");

    private TestNgOptions() {}

    static Fields read(Object mojo, List<File> suiteFiles) {
        Properties given = field(mojo, "properties", new Properties());
        for (String name : given.stringPropertyNames()) {
            if (UNSUPPORTED.contains(name) || "junit".equals(name) && "true".equals(given.getProperty(name))) {
                throw new IllegalStateException("surefire gives TestNG the property " + name);
            }
        }
        if (field(mojo, "objectFactory", null) != null) {
            throw new IllegalStateException("surefire gives TestNG an object factory");
        }
        String listeners = given.getProperty("listener", "").strip();
        return new Fields()
                .with("suiteFiles", suiteFiles)
                .with("suiteName", "Surefire suite")
                .with("testName", "Surefire test")
                .with("listeners", listeners.isEmpty() ? List.of() : List.of(listeners.split("[\\s,]+")))
                .with("configFailurePolicy", given.getProperty("configfailurepolicy"))
                .with("preserveOrder", true)
                .with("groupByInstances", Boolean.valueOf(given.getProperty("group-by-instances")))
                .with("runsJUnit", !"false".equals(given.getProperty("junit")));
    }
}
