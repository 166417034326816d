package polymut.maven;

import static polymut.listener.Reflect.call;

import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import polymut.listener.Reflect;

/** The framework through which surefire would run the tests, and their class path. */
final class Provider {
    private static final Map<String, String> FRAMEWORKS = Map.of(
            "JUnitPlatformProvider", "platform",
            "JUnit4Provider", "junit4",
            "JUnitCoreProvider", "junit4",
            "TestNGProvider", "testng");

    final List<String> classpath;
    /** From 3.6, surefire runs every framework through the JUnit Platform. */
    final boolean isUnified;
    /** Then, whether JUnit 4 runs there beside JUnit 5 or later. */
    final boolean isMixed;

    final String framework;
    private final Object info;

    Provider(Object mojo) {
        Method filtered = Reflect.method(mojo, "generateTestClasspath", 1);
        isUnified = filtered != null && filtered.isVarArgs();
        Object dependencies = isUnified
                ? call(mojo, filtered.getName(), new Object[] {noFilters(filtered)})
                : call(mojo, "generateTestClasspath");
        boolean isWrapped = Reflect.method(dependencies, "toClasspath", 0) != null;
        classpath = call(isWrapped ? call(dependencies, "toClasspath") : dependencies, "getClassPath");
        List<Object> providers = Reflect.method(mojo, "createProviders", 0) == null
                ? call(mojo, "createProviders", dependencies)
                : call(mojo, "createProviders");
        info = providers.get(0);
        String name = call(info, "getProviderName");
        String known = FRAMEWORKS.get(name.substring(name.lastIndexOf('.') + 1));
        Surefire.refuse(providers.size() > 1 || known == null, "surefire uses " + name);

        boolean hasPlatform = isUnified && call(mojo, "getJUnit5Artifact") != null;
        boolean hasJUnit4 = isUnified && call(mojo, "getJunitArtifact") != null;
        boolean hasTestNg = isUnified && call(mojo, "getTestNgArtifact") != null;
        Surefire.refuse(hasTestNg && (hasPlatform || hasJUnit4), "surefire runs TestNG beside JUnit");
        isMixed = hasPlatform && hasJUnit4;
        // A framework that is alone has a quicker driver of its own.
        framework = hasTestNg ? "testng" : hasJUnit4 && !hasPlatform ? "junit4" : known;
    }

    private static Object noFilters(Method method) {
        return Array.newInstance(method.getParameterTypes()[0].getComponentType(), 0);
    }

    /** With the launcher and the engines that surefire adds. */
    List<String> wholeClasspath() {
        List<String> all = new ArrayList<>(classpath);
        if ("platform".equals(framework)) {
            for (Object artifact : Reflect.<Collection<Object>>call(info, "getProviderClasspath")) {
                File jar = call(artifact, "getFile");
                if (!"org.apache.maven.surefire".equals(call(artifact, "getGroupId"))) {
                    all.add(jar.toString());
                }
            }
        }
        return all;
    }
}
