package polymut.worker;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import polymut.Switches;
import polymut.Values;
import polymut.common.Fields;
import polymut.common.Json;

/** One request: a driver tells it what happens, and it makes the reply. */
public final class Run {
    private static final int KEPT_MESSAGE_LINES = 12;
    private static volatile Run current;

    private final Board board;
    private final List<String> ignored;
    private final Map<String, Map<String, Object>> records = new LinkedHashMap<>();
    private final Map<String, String> files = new LinkedHashMap<>();
    private final List<List<Object>> samples = new CopyOnWriteArrayList<>();
    private final Map<String, Map<Number, Long>> visits = new HashMap<>();
    private final Set<String> ran = new HashSet<>();
    private Reach reach;
    private List<String> testRoots;
    private volatile String key;
    private Map<String, Object> record;
    private long startedAt;
    private long turnsBefore;
    private boolean hasFailed;
    private String failedKey;
    private String message;

    Run(Json request, Board board) {
        this.board = board;
        ignored = request.get("ignore").texts();
        current = this;
        Values.listen(this::sampled);
    }

    private void sampled(List<Object> values) {
        List<Object> sample = new ArrayList<>(values);
        sample.add(1, key);
        samples.add(sample);
    }

    public static Run current() {
        return current;
    }

    void recordReach(Load load) {
        reach = new Reach(board, load);
        testRoots = load.suite.get("testRoots").texts();
        Switches.observer = reach;
    }

    /** Whether the tests that are left should be passed over. */
    public boolean isOver() {
        return Switches.hasLooped || hasFailed && reach == null;
    }

    /** What is visited from now on belongs to the next test. */
    public synchronized void preparing() {
        if (reach != null) {
            reach.enterTest();
        }
    }

    /** A test may start again, for another case, a later hook or a second try. */
    public synchronized void started(String test, String className, String method) {
        key = test;
        ran.add(test);
        if (reach != null) {
            reach.enterTest();
            record = records.computeIfAbsent(
                    test,
                    same -> new Fields()
                            .with("key", test)
                            .with("name", method == null ? className : className + "." + method)
                            .with("file", files.computeIfAbsent(className, this::sourceOf))
                            .with("passed", true));
            turnsBefore = Switches.turns;
            startedAt = System.nanoTime();
        }
    }

    private String sourceOf(String className) {
        for (String root : testRoots) {
            File file = new File(root, className.split("\\$")[0].replace('.', '/') + ".java");
            if (file.isFile()) {
                return file.toString();
            }
        }
        return null;
    }

    /** A failure of the test that is running, or of a hook if there is none. */
    public synchronized void failed(Throwable failure) {
        if (record != null) {
            record.put("passed", false);
        }
        if (!hasFailed && (key == null || !ignored.contains(key))) {
            hasFailed = true;
            failedKey = key;
            message = reach == null ? failure.getClass().getName() : describe(failure);
        }
    }

    private static String describe(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        List<String> lines = List.of(text.toString().split("\n"));
        return String.join("\n", lines.subList(0, Math.min(lines.size(), KEPT_MESSAGE_LINES)));
    }

    public synchronized void finished() {
        if (record != null) {
            add("micros", (System.nanoTime() - startedAt) / 1000);
            add("turns", Switches.turns - turnsBefore);
            Map<Number, Long> own = visits.computeIfAbsent(key, same -> new TreeMap<>());
            reach.leaveTest(true)
                    .forEach(pair -> own.merge(pair.get(0), pair.get(1).longValue(), Long::sum));
        }
        if (Switches.hasLooped && failedKey == null) {
            failedKey = key;
        }
        key = null;
        record = null;
    }

    private void add(String field, long amount) {
        record.put(field, (Long) record.getOrDefault(field, 0L) + amount);
    }

    public synchronized void skipped() {
        if (reach != null && key == null) {
            reach.leaveTest(false);
        }
    }

    synchronized Map<String, Object> reply() {
        finished();
        Map<String, Object> reply =
                new Fields().with("ran", ran.size()).with("test", failedKey).with("message", message);
        if (reach == null) {
            List<Integer> inChildren = board.childVisits();
            List<Integer> hit = new ArrayList<>(board.sitesOn());
            hit.removeIf(site -> Switches.VISITS[site] == 0 && !inChildren.contains(site));
            reply.putAll(new Fields()
                    .with("hit", hit)
                    .with("entered", board.entered(inChildren))
                    .with("samples", samples));
        } else {
            visits.forEach((test, own) -> records.get(test).put("reach", Reach.pairs(own)));
            reply.putAll(new Fields()
                    .with("tests", records.values())
                    .with("outside", reach.outside())
                    .with("turns", Switches.turns));
        }
        reply.put("outcome", Switches.hasLooped ? "looped" : hasFailed ? "failed" : "passed");
        return reply;
    }
}
