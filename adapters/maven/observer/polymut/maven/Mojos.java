package polymut.maven;

import static polymut.listener.Reflect.call;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import polymut.build.Build;
import polymut.listener.Observer;
import polymut.listener.Reflect;

/** Tells a {@link Build} what each of Maven's plugins does. */
public final class Mojos implements Observer {
    /** Plugins that can fail a build for the way its source is written. */
    private static final String SOURCE_CHECKS =
            ".*(checkstyle|pmd|spotbugs|spotless|fmt|formatter|javaformat|impsort).*:(.*check|validate)";

    private final Build build = new Build();
    private final Map<Object, CompilerMojo> running = new IdentityHashMap<>();
    private final List<CompilerMojo> done = new ArrayList<>();

    @Override
    public void before(String goal, Object event) {
        Object mojo = call(event, "getMojo");
        Object project = call(event, "getProject");
        Object execution = call(event, "getExecution");
        boolean isCompiler = goal.matches("maven-compiler-plugin:(compile|testCompile)");
        try {
            if (isCompiler) {
                CompilerMojo compiler = new CompilerMojo(mojo, project, goal.endsWith(":compile"));
                synchronized (this) {
                    running.put(mojo, compiler);
                }
            } else if ("maven-surefire-plugin:test".equals(goal)) {
                new Surefire(mojo, project, execution).read().ifPresent(build::addSuite);
            } else if ("test".equals(call(execution, "getLifecyclePhase"))
                    && goal.matches(".*:(.*test.*|exec|java|run|npm)")) {
                build.refuseWorkers(goal + " runs in the test phase");
            } else if (goal.matches(SOURCE_CHECKS) && !isSkipped(mojo)) {
                build.refuseSwitches(
                        goal + " checks the source, and can fail for a mutant; skip it in the test command");
            }
        } catch (IOException | RuntimeException failure) {
            String why = call(project, "getArtifactId") + ": " + Build.explain(failure);
            if (isCompiler) {
                build.refuseSwitches(why);
            } else {
                build.refuseWorkers(why);
            }
        }
    }

    private static boolean isSkipped(Object mojo) {
        return Stream.of("skip", "checkSkip", "skipFormatting").anyMatch(name -> Reflect.field(mojo, name, false));
    }

    @Override
    public synchronized void after(String goal, Object event) {
        Object folders = call(call(event, "getProject"), "getBuild");
        build.addOutput(Path.of(Reflect.<String>call(folders, "getDirectory")));
        CompilerMojo compiler = running.remove(Reflect.<Object>call(event, "getMojo"));
        if (compiler == null) {
            return;
        }
        done.add(compiler);
        try {
            for (CompilerMojo same : done) {
                if (same.compilation.output.equals(compiler.compilation.output)) {
                    same.noteClasses();
                }
            }
        } catch (IOException failure) {
            build.refuseWorkers(failure.toString());
        }
        build.addCompilation(compiler.compilation);
    }

    @Override
    public void ended() throws InterruptedException {
        for (CompilerMojo compiler : done) {
            Path services = compiler.compilation.output.resolve("META-INF/services");
            if (compiler.isMain && compiler.isRewritten()) {
                build.refuseWorkers("a plugin rewrites the compiled classes");
            }
            if (compiler.isMain && Files.exists(services.resolve("javax.annotation.processing.Processor"))) {
                build.refuseSwitches("it builds an annotation processor, whose mutants act while the rest compiles");
            }
        }
        build.end();
    }
}
