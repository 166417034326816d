package polymut.listener;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.maven.eventspy.EventSpy;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import polymut.tools.Tools;

/**
 * The Maven extension. Kept small and valid on JDK 8, since Maven waits for it to compile in either engine. Not final,
 * because Maven subclasses a component that has two roles.
 */
public class Listener implements EventSpy, MojoExecutionListener {
    private static final boolean IS_FAST = System.getenv("POLYMUT_JAVA_CLASSES") != null;
    private static final FutureTask<Observer> OBSERVER = new FutureTask<>(Listener::loadObserver);
    private static boolean hasPassed;

    private static Observer loadObserver() throws Exception {
        URL[] core = {
            Tools.compiled("core", System.getProperty("maven.ext.class.path"), "jvm/core", "maven/observer")
                    .toUri()
                    .toURL()
        };
        // Maven's loaders hide the compiler's classes.
        ClassLoader parent = new ClassLoader(ClassLoader.getSystemClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return Listener.class.getClassLoader().loadClass(name);
            }
        };
        return (Observer) new URLClassLoader(core, parent)
                .loadClass("polymut.maven.Mojos")
                .getConstructor()
                .newInstance();
    }

    private static Observer observer() {
        try {
            return OBSERVER.get();
        } catch (ExecutionException | InterruptedException failure) {
            throw new IllegalStateException("the fast engine needs JDK 11 or later: " + failure, failure);
        }
    }

    @Override
    public void init(Context context) {
        if (IS_FAST) {
            new Thread(OBSERVER, "polymut").start();
        }
    }

    @Override
    public void onEvent(Object event) {
        if (event.getClass().getName().endsWith("MavenExecutionResult")) {
            hasPassed = !Reflect.<Boolean>call(event, "hasExceptions");
        }
    }

    @Override
    public void close() throws InterruptedException {
        if (IS_FAST && hasPassed) {
            observer().ended();
        }
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {
        String goal = goal(event);
        if ("maven-surefire-plugin:test".equals(goal) || "maven-failsafe-plugin:integration-test".equals(goal)) {
            suitConfinement(Reflect.call(event, "getMojo"), Reflect.call(event, "getProject"));
        }
        if (isObserved(goal)) {
            observer().before(goal, event);
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
        if (isObserved(goal(event))) {
            observer().after(goal(event), event);
        }
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        // The run's result says so.
    }

    /** Resources come first in a build, and are copied while the observer is still being compiled. */
    private static boolean isObserved(String goal) {
        return IS_FAST && !goal.startsWith("maven-resources-plugin:");
    }

    private static String goal(MojoExecutionEvent event) {
        Object execution = Reflect.call(event, "getExecution");
        return Reflect.call(execution, "getArtifactId") + ":" + Reflect.call(execution, "getGoal");
    }

    /** Tests may not write to /tmp, where a JVM keeps its temporary files and the socket that Mockito attaches by. */
    private static void suitConfinement(Object surefire, Object project) {
        StringBuilder line = new StringBuilder("\"-Djava.io.tmpdir=" + System.getenv("TMPDIR") + "\" ");
        for (String entry : Reflect.<List<String>>call(project, "getTestClasspathElements")) {
            if (new File(entry).getName().startsWith("byte-buddy-agent")) {
                line.append("\"-javaagent:").append(entry).append("\" ");
            }
        }
        Reflect.call(surefire, "setArgLine", line + Reflect.field(surefire, "argLine", ""));
    }
}
