package polymut.build;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import polymut.common.Fields;
import polymut.tools.Tools;

/**
 * The settings of a worker's JVM for one execution of surefire or one of Gradle's test tasks. A build tool gives:
 *
 * <ul>
 *   <li>{@code name}, with no space, and {@code forks}: the classes that each JVM would look for tests in;
 *   <li>{@code dir}, {@code env}, {@code properties}, and the JVM's {@code arguments} or {@code argLine};
 *   <li>{@code testRoots}, {@code groups}, {@code excludedGroups}, {@code reruns} and a {@code filter} of names;
 *   <li>{@code exitFails}: an exit with status 0 fails the build. {@code skipsNested}: as Gradle does;
 *   <li>for the Platform, {@code configuration}, {@code engines} and {@code excludedEngines}; for TestNG, {@code
 *       testng}.
 * </ul>
 */
public final class Suite {
    /** Test frameworks, which a worker loads once. Every other library is loaded again with the project. */
    private static final Pattern FRAMEWORK = Pattern.compile(".*/((junit/junit|org[./](junit|opentest4j|apiguardian"
            + "|hamcrest|objenesis|testng|assertj/assertj-core|mockito/mockito-(core|inline|all|junit-jupiter))"
            + "|net[./]bytebuddy)[./].*|(junit-[34]\\.|junit-platform-|opentest4j-|hamcrest-|testng-\\d)[^/]*)\\.jar");

    private static final Map<String, String> DRIVERS = Map.of(
            "platform", "polymut.platform.PlatformDriver",
            "junit4", "polymut.junit4.JUnit4Driver",
            "testng", "polymut.testng.TestNgDriver");

    private Suite() {}

    /** Adds what follows from the class path, and the driver of {@code platform}, {@code junit4} or {@code testng}. */
    public static Fields complete(Fields given, String framework, List<String> classpath) throws IOException {
        List<String> own = new ArrayList<>();
        List<String> frameworks = new ArrayList<>();
        classpath.forEach(entry -> (FRAMEWORK.matcher(entry).matches() ? frameworks : own).add(entry));
        List<String> all = new ArrayList<>(classpath);
        all.addAll(driver(framework, frameworks));
        all.add(Tools.core().toString());
        return given.with("classpath", all).with("reloaded", own).with("driver", DRIVERS.get(framework));
    }

    /** Compiles what drives this project's version of a framework, and returns its class path. */
    private static synchronized List<String> driver(String framework, List<String> jars) throws IOException {
        String variant = "-" + Integer.toHexString(jars.hashCode());
        String classpath = String.join(File.pathSeparator, jars) + File.pathSeparator + Tools.core();
        boolean hasJupiter = "platform".equals(framework) && classpath.contains("junit-jupiter-api");
        List<String> entries = new ArrayList<>();
        for (String part : hasJupiter ? List.of(framework, "jupiter") : List.of(framework)) {
            entries.add(Tools.compiled(part + variant, classpath, "jvm/" + part).toString());
            entries.add(Tools.sources("jvm/" + part).toString());
        }
        return entries;
    }
}
