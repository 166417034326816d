package polymut.build;

import static polymut.listener.Reflect.call;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import polymut.common.Fields;
import polymut.listener.Observer;
import polymut.listener.Reflect;
import polymut.listener.Tools;

/** Learns the project from the one Maven run, while a {@link Server} answers polymut beside it. */
public final class Build implements Observer {
    /** Plugins that can fail a build for the way its source is written. */
    private static final String SOURCE_CHECKS =
            ".*(checkstyle|pmd|spotbugs|spotless|fmt|formatter|javaformat|impsort).*:(.*check|validate)";

    final Path core;
    private final Thread server;
    private final Map<Object, Compilation> running = new IdentityHashMap<>();
    private final List<Compilation> compilations = new ArrayList<>();
    private final List<Map<String, Object>> suites = new ArrayList<>();
    private final Set<Path> outputs = new LinkedHashSet<>();
    private String unsupported;
    private boolean hasEnded;

    public Build() throws IOException {
        core = Tools.compiled("core", "", "");
        server = new Thread(null, new Server(this), "polymut-server", 256L << 20);
        server.start();
    }

    @Override
    public void before(String goal, Object event) {
        Object mojo = call(event, "getMojo");
        Object project = call(event, "getProject");
        Object execution = call(event, "getExecution");
        try {
            if (goal.matches("maven-compiler-plugin:(compile|testCompile)")) {
                Compilation compilation = new Compilation(mojo, project, goal.endsWith(":compile"));
                synchronized (this) {
                    running.put(mojo, compilation);
                }
            } else if ("maven-surefire-plugin:test".equals(goal)) {
                String name = call(project, "getId") + "@" + call(execution, "getExecutionId");
                add(new Surefire(mojo, project).read(name.replace(' ', '-'), core));
            } else if ("test".equals(call(execution, "getLifecyclePhase"))
                    && goal.matches(".*:(.*test.*|exec|java|run|npm)")) {
                refuse(goal + " runs in the test phase");
            } else if (goal.matches(SOURCE_CHECKS) && !isSkipped(mojo)) {
                refuse(goal + " checks the source, and can fail for a mutant; skip it in the test command");
            }
        } catch (IOException | RuntimeException failure) {
            refuse(call(project, "getArtifactId") + ": " + explain(failure));
        }
    }

    private static boolean isSkipped(Object mojo) {
        return Stream.of("skip", "checkSkip", "skipFormatting").anyMatch(name -> Reflect.field(mojo, name, false));
    }

    /** A refusal says why itself. Anything else is a surprise, and says where. */
    static String explain(Throwable failure) {
        if (failure instanceof IllegalStateException) {
            return String.valueOf(failure.getMessage());
        }
        return failure + " at "
                + Arrays.stream(failure.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("polymut."))
                        .findFirst()
                        .orElse(null);
    }

    private synchronized void add(Map<String, Object> suite) {
        if (suite != null) {
            suites.add(suite);
        }
    }

    @Override
    public synchronized void after(String goal, Object event) {
        Object folders = call(call(event, "getProject"), "getBuild");
        outputs.add(Path.of(Reflect.<String>call(folders, "getDirectory")));
        Compilation compilation = running.remove(Reflect.<Object>call(event, "getMojo"));
        if (compilation != null) {
            outputs.add(compilation.output);
            compilations.add(compilation);
            try {
                for (Compilation same : compilations) {
                    if (same.output.equals(compilation.output)) {
                        same.noteClasses();
                    }
                }
            } catch (IOException failure) {
                refuse(failure.toString());
            }
            notifyAll();
        }
    }

    private synchronized void refuse(String why) {
        unsupported = unsupported == null ? why : unsupported;
    }

    @Override
    public void ended() throws InterruptedException {
        synchronized (this) {
            hasEnded = true;
            notifyAll();
        }
        server.join();
    }

    /** Waits until Maven has compiled a file. Null if it never does. */
    synchronized Compilation compilationOf(Path file) throws InterruptedException {
        while (true) {
            for (Compilation compilation : compilations) {
                if (compilation.compiles(file)) {
                    return compilation;
                }
            }
            if (hasEnded && unsupported != null) {
                throw new IllegalStateException(unsupported);
            } else if (hasEnded) {
                return null;
            }
            wait();
        }
    }

    /** Waits for Maven's end, and returns all that workers need. */
    synchronized Map<String, Object> outcome() throws InterruptedException, IOException {
        while (!hasEnded) {
            wait();
        }
        List<Map<String, Object>> settings = new ArrayList<>();
        for (Compilation compilation : compilations) {
            settings.add(compilation.settings);
            boolean isProcessor =
                    Files.exists(compilation.output.resolve("META-INF/services/javax.annotation.processing.Processor"));
            if (compilation.isMain && compilation.isRewritten()) {
                refuse("a plugin rewrites the compiled classes");
            } else if (compilation.isMain && isProcessor) {
                refuse("it builds an annotation processor, whose mutants act while the rest compiles");
            }
        }
        if (unsupported != null) {
            throw new IllegalStateException(unsupported);
        }
        return new Fields()
                .with("java", Path.of(System.getProperty("java.home"), "bin", "java"))
                .with("core", core)
                .with("outputs", outputs)
                .with("compilations", settings)
                .with("suites", suites);
    }
}
