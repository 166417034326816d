package polymut.worker;

import java.io.File;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import polymut.Switches;
import polymut.common.Json;

/** The project, its tests and its libraries, loaded from nothing. Only the test frameworks come from the parent. */
public final class Load extends URLClassLoader {
    private static final Set<String> JDK_PACKAGES = new HashSet<>();
    private static int definedInAll;

    static {
        registerAsParallelCapable();
        for (Module module : ModuleLayer.boot().modules()) {
            JDK_PACKAGES.addAll(module.getPackages());
        }
    }

    public final Json suite;
    /** Null where the build has none. */
    public final NameFilter filter;
    /** The sites that have been visited in this load. */
    final BitSet visited = new BitSet();

    /** Whether woven code has run from the system class loader, which no load renews. */
    volatile boolean hasEscaped;

    /** Whether Spring's tests are here, which keep an application context for the tests that follow. */
    final boolean keepsContexts;
    /** Whether such a context was made with a mutant on. */
    volatile boolean isSpoilt;

    private final List<String> classNames;
    private final Map<String, URL> soleResources = new HashMap<>();
    private Driver driver;

    Load(Json suite, List<String> classNames) throws IOException {
        super(urls(suite.get("reloaded").texts()), getSystemClassLoader());
        this.suite = suite;
        this.classNames = classNames;
        filter = suite.get("filter").isNull() ? null : new NameFilter(suite.get("filter"));
        keepsContexts = suite.get("reloaded").texts().stream().anyMatch(entry -> entry.contains("/spring-test"));
    }

    /** The classes that the build tool would look for tests in. */
    public List<Class<?>> testClasses() throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classNames) {
            Class<?> type = loadClass(name);
            if (!suite.get("skipsNested").flag() || !isRunByOuterClass(type)) {
                classes.add(type);
            }
        }
        return classes;
    }

    private static boolean isRunByOuterClass(Class<?> type) {
        for (Class<?> outer = type.getEnclosingClass(); outer != null; outer = outer.getEnclosingClass()) {
            for (Annotation annotation : outer.getAnnotations()) {
                if (annotation.toString().contains("org.junit.experimental.runners.Enclosed")) {
                    return true;
                }
            }
        }
        return type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
    }

    /** Whether this frame is starting an application context. */
    static boolean isMakingContext(StackTraceElement frame) {
        return "loadContext".equals(frame.getMethodName())
                && frame.getClassName().startsWith("org.springframework.test.context.cache.");
    }

    void noteFirstVisit(int site) {
        if (Switches.ARMS[site] != 0) {
            isSpoilt |= Arrays.stream(new Throwable().getStackTrace()).anyMatch(Load::isMakingContext);
        }
    }

    private static URL[] urls(List<String> entries) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : entries) {
            urls.add(new File(entry).toURI().toURL());
        }
        return urls.toArray(new URL[0]);
    }

    /** How many classes all loads have defined, which a library's cache may keep alive. */
    static int definedInAll() {
        return definedInAll;
    }

    /** Hides every other resource of this name. */
    public void offerOnly(String name, URL resource) {
        soleResources.put(name, resource);
    }

    /** The first call can run the project's code, through services, so the switches are set before it. */
    Driver open(boolean followsAnother) throws ReflectiveOperationException {
        if (driver == null) {
            if (followsAnother) {
                registerDatabaseDrivers();
            }
            driver = (Driver) Class.forName(suite.get("driver").text())
                    .getConstructor(Load.class)
                    .newInstance(this);
        }
        return driver;
    }

    boolean isPreparing(StackTraceElement frame) {
        return driver != null && driver.isPreparing(frame);
    }

    /** The JDK looks for database drivers once, and then offers each only to the loader that it came from. */
    private void registerDatabaseDrivers() {
        if (findResource("META-INF/services/java.sql.Driver") != null) {
            for (java.sql.Driver database : ServiceLoader.load(java.sql.Driver.class, this)) {
                database.getMajorVersion();
            }
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        String pack = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        if (!JDK_PACKAGES.contains(pack) && !"polymut".equals(pack)) {
            synchronized (getClassLoadingLock(name)) {
                Class<?> known = findLoadedClass(name);
                if (known != null) {
                    return known;
                } else if (findResource(name.replace('.', '/') + ".class") != null) {
                    definedInAll++;
                    return findClass(name);
                }
            }
        }
        return getParent().loadClass(name);
    }

    /** The parent has the whole class path, so each resource would otherwise be found twice. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        URL sole = soleResources.get(name);
        return sole == null ? getParent().getResources(name) : Collections.enumeration(List.of(sole));
    }
}
