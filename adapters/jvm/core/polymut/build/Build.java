package polymut.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import polymut.common.Fields;
import polymut.tools.Tools;

/** What one run of the build tool shows of the project, while a {@link Server} answers polymut beside it. */
public final class Build {
    final Path core = Tools.core();
    private final Thread server = new Thread(null, new Server(this), "polymut-server", 256L << 20);
    private final List<Compilation> compilations = new ArrayList<>();
    private final List<Map<String, Object>> suites = new ArrayList<>();
    private final Set<Path> outputs = new LinkedHashSet<>();
    private String undrivable;
    private String unweavable;
    private boolean canSplice = true;
    private boolean hasEnded;

    public Build() {
        server.start();
    }

    /** A refusal says why itself. Anything else is a surprise, and says where. */
    public static String explain(Throwable failure) {
        if (failure instanceof IllegalStateException) {
            return String.valueOf(failure.getMessage());
        }
        return failure + " at "
                + Arrays.stream(failure.getStackTrace())
                        .filter(frame -> frame.getClassName().startsWith("polymut."))
                        .findFirst()
                        .orElse(null);
    }

    /** One that has ended. */
    public synchronized void addCompilation(Compilation compilation) {
        outputs.add(compilation.output);
        compilations.add(compilation);
        notifyAll();
    }

    /** As {@link Suite} describes it. */
    public synchronized void addSuite(Map<String, Object> suite) {
        suites.add(suite);
    }

    /** A folder of which each worker needs a copy. */
    public synchronized void addOutput(Path folder) {
        outputs.add(folder);
    }

    /** No worker can stand for the test command, which may still run the woven text. */
    public synchronized void refuseWorkers(String why) {
        undrivable = undrivable == null ? why : undrivable;
    }

    /** The build may treat a switch and its splice differently. */
    public synchronized void refuseSwitches(String why) {
        unweavable = unweavable == null ? why : unweavable;
    }

    /** Another compiler than javac may have copied a constant. */
    synchronized void refuseSplices() {
        canSplice = false;
    }

    /** The build has passed. Returns when polymut has no more to ask. */
    public void end() throws InterruptedException {
        synchronized (this) {
            hasEnded = true;
            notifyAll();
        }
        server.join();
    }

    /** Waits until the build has compiled a file. Null if it never does. */
    synchronized Compilation compilationOf(Path file) throws InterruptedException {
        while (true) {
            for (Compilation compilation : compilations) {
                if (compilation.compiles.test(file)) {
                    return compilation;
                }
            }
            if (hasEnded && unweavable != null) {
                throw new IllegalStateException(unweavable);
            } else if (hasEnded) {
                return null;
            }
            wait();
        }
    }

    /** Waits for the build's end, and returns all that workers need, or why there can be none. */
    synchronized Map<String, Object> outcome() throws InterruptedException {
        while (!hasEnded) {
            wait();
        }
        if (unweavable != null) {
            throw new IllegalStateException(unweavable);
        } else if (undrivable != null) {
            return new Fields().with("Err", undrivable);
        }
        List<Map<String, Object>> settings = new ArrayList<>();
        compilations.forEach(compilation -> settings.add(compilation.settings));
        Fields project = new Fields()
                .with("java", Path.of(System.getProperty("java.home"), "bin", "java"))
                .with("core", core)
                .with("outputs", outputs)
                .with("canSplice", canSplice)
                .with("compilations", settings)
                .with("suites", suites);
        return new Fields().with("Ok", project);
    }
}
