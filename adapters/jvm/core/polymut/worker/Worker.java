package polymut.worker;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import polymut.Switches;
import polymut.common.Fields;
import polymut.common.Json;

/**
 * Stands in for one of the build tool's test JVMs, and answers the requests of docs/protocol.md on standard input and
 * output. Each load has a thread of its own, so that no thread-local value outlives it.
 */
public final class Worker {
    /** Starts each reply, since native code and child processes write to standard output too. */
    private static final String MARK = "\npolymut-reply ";
    /** In place of a reply: start another JVM and ask it. */
    private static final String RENEW = "renew";

    private static final int GLANCE_MILLIS = 100;
    private static final int GLANCES_AFTER_LOOP = 3;
    private static final IntConsumer UNOBSERVED = site -> {};

    private final BufferedReader requests =
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    private final OutputStream replies = new FileOutputStream(FileDescriptor.out);
    private final Board board = new Board();
    private final Json suite;
    private final Splicer splicer;
    private final Jvm jvm;
    private Json request;
    private int loads;
    /** The run that has not been answered, if any. */
    private Run open;

    private Worker(Json project, int index) throws IOException {
        suite = project.get("suites").list().get(index);
        splicer = new Splicer(project);
        suite.get("properties").textsByKey().forEach(System::setProperty);
        jvm = new Jvm();
        Switches.observer = UNOBSERVED;
    }

    /** The arguments are the project's settings file and the number of one of its suites. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Worker worker = new Worker(Json.parse(Files.readString(Path.of(arguments[0]))), Integer.parseInt(arguments[1]));
        Runtime.getRuntime().addShutdownHook(new Thread(worker::exited));
        worker.serve();
    }

    private void serve() throws IOException, InterruptedException {
        request = next();
        while (loads == 0 || !jvm.isWorn()) {
            Thread runner = new Thread(this::serveLoad, "main");
            runner.setUncaughtExceptionHandler((thread, failure) -> abandon(failure));
            runner.start();
            for (int glances = 0; runner.isAlive(); runner.join(GLANCE_MILLIS)) {
                glances = Switches.hasLooped ? glances + 1 : 0;
                if (glances > GLANCES_AFTER_LOOP) {
                    abandon(new IllegalStateException("a test waits for an endless loop"));
                }
            }
        }
        send(RENEW);
        Runtime.getRuntime().halt(0);
    }

    /** Serves requests until one needs another load. */
    private void serveLoad() {
        String unit = request.get("unit").text();
        loads++;
        board.endChildren();
        jvm.reset();
        try (Load load = new Load(suite, classesOf(unit))) {
            String error = splicer.apply(request.get("splice"));
            if (error != null) {
                splicer.restore();
                send(Json.write(new Fields().with("outcome", "unbuilt").with("message", error)));
                request = next();
                return;
            }
            Thread.currentThread().setContextClassLoader(load);
            boolean isClean = request.get("splice").isNull()
                    && (!request.get("fresh").flag() || request.get("on").list().isEmpty());
            do {
                answer(load);
                request = next();
            } while (isClean
                    && !load.isSpoilt
                    && !request.get("fresh").flag()
                    && unit.equals(request.get("unit").text()));
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Where a suite has several forks, a unit's name ends with its fork's first class. */
    private List<String> classesOf(String unit) {
        List<Json> forks = suite.get("forks").list();
        return forks.stream()
                .map(Json::texts)
                .filter(fork -> forks.size() == 1 || unit.endsWith(" " + fork.get(0)))
                .findFirst()
                .orElseThrow();
    }

    private void answer(Load load) throws IOException, InterruptedException {
        Run run = new Run(request, board);
        List<Thread> threads = jvm.threads();
        board.set(
                request.get("on").list(),
                request.get("turns").isNull()
                        ? Long.MAX_VALUE
                        : request.get("turns").number());
        if (request.get("record").flag()) {
            run.recordReach(load);
        } else if (load.keepsContexts) {
            Switches.observer = load::noteFirstVisit;
        }
        setOpen(run);
        try {
            Driver driver = load.open(loads > 1);
            List<String> keys = request.get("tests").texts();
            if (keys == null && request.get("reverse").flag()) {
                driver.runReversed(run);
            } else {
                driver.run(keys, run);
            }
        } catch (Exception | Error failure) {
            run.failed(failure);
        }
        Thread.interrupted();
        Switches.observer = UNOBSERVED;
        Map<String, Object> reply = run.reply();
        reply.put("needsNewJvms", load.hasEscaped);
        reply.put("spent", run.isOver() && jvm.hasRunaway(threads));
        setOpen(null);
        board.clear();
        splicer.restore();
        Switches.hasLooped = false;
        send(Json.write(reply));
    }

    private synchronized void setOpen(Run run) {
        open = run;
    }

    /** Where the verdict depends on the exit status, the JVM is left to end with it. */
    private void exited() {
        Throwable why = new IllegalStateException("a test called System.exit");
        if (suite.get("exitFails").flag()) {
            abandon(why);
        } else {
            sendLastReply(why, true);
        }
    }

    private synchronized void abandon(Throwable why) {
        try {
            sendLastReply(why, false);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** A failure outside any run is polymut's own, and gets no reply. */
    private synchronized void sendLastReply(Throwable why, boolean restsOnStatus) {
        try {
            if (open == null) {
                why.printStackTrace(new PrintStream(new FileOutputStream(FileDescriptor.err)));
            } else {
                open.failed(why);
                Map<String, Object> reply = open.reply();
                reply.put("spent", true);
                reply.put("restsOnStatus", restsOnStatus);
                send(Json.write(reply));
            }
        } catch (IOException gone) {
            // Nobody is left to tell.
        }
    }

    private Json next() throws IOException {
        String line = requests.readLine();
        if (line == null) {
            Runtime.getRuntime().halt(0);
        }
        return Json.parse(line);
    }

    private void send(String text) throws IOException {
        replies.write((MARK + text + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
